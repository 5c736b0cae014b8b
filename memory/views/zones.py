"""The time zone that pages show dates in, and read typed dates in."""

from datetime import UTC, date, datetime, time, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.http import HttpRequest
from django.utils import timezone

from accounts.models import Profile

# Set by console.js.
COOKIE = "memsteward_zone"


@cache
def known_zones() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def zone_for(profile: Profile, request: HttpRequest) -> tzinfo:
    """The person's choice, or else their browser's."""
    for name in (profile.time_zone, request.COOKIES.get(COOKIE, "")):
        if name in known_zones():
            return ZoneInfo(name)
    return UTC


def start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


def end_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.max))
