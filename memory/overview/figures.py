"""What the overview shows: counts for a whole organisation, from control tables alone."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import accumulate
from typing import NamedTuple

from django.db.models import Case, Count, Min, Q, When
from django.db.models.functions import TruncDate
from django.utils import timezone

from accounts.callers import Staff
from accounts.models import Role
from memory.lifecycle.oversight import open_erasures
from memory.models import Erasure, Job
from memory.overview.counting import Metric, counts_since, milliseconds
from tenancy.errors import Invalid

DEFAULT_DAYS, MAX_DAYS = 30, 366


class Durations(NamedTuple):
    """In milliseconds, to within about 5%. None where nothing was timed."""

    p50: float | None
    p95: float | None


@dataclass(frozen=True, slots=True)
class Figures:
    writes: int
    refusals: dict[str, int]
    recalls: int
    recall_ms: Durations
    queue_lag_ms: Durations
    tokens_received: int
    tokens_counted: int

    @property
    def refused(self) -> int:
        return sum(self.refusals.values())


class Day(NamedTuple):
    date: date
    figures: Figures
    # Those that were open at any time of the day.
    open_erasures: int


class Backlog(NamedTuple):
    waiting_jobs: int
    oldest_job_at: datetime | None
    parked_jobs: int
    open_erasures: int
    oldest_erasure_at: datetime | None


class Overview(NamedTuple):
    totals: Figures
    days: list[Day]
    now: Backlog


Counts = defaultdict[str, Counter[str]]


def overview(staff: Staff, days: int = DEFAULT_DAYS) -> Overview:
    """The last `days` days in UTC, today included."""
    staff.require(Role.ADMIN, Role.AUDITOR)
    if not 1 <= days <= MAX_DAYS:
        raise Invalid.field("days", f"This must be from 1 to {MAX_DAYS}.")
    today = timezone.now().astimezone(UTC).date()
    dates = [today - timedelta(days=ago) for ago in reversed(range(days))]
    daily: dict[date, Counts] = {day: defaultdict(Counter) for day in dates}
    totals: Counts = defaultdict(Counter)
    for day, metric, label, value in counts_since(staff.organisation_id, dates[0]):
        if day in daily:
            daily[day][metric][label] = value
            totals[metric][label] += value
    erasures = _open_erasures(staff, dates)
    return Overview(
        _figures(totals), [Day(day, _figures(daily[day]), erasures[day]) for day in dates], _backlog(staff)
    )


def _figures(counts: Counts) -> Figures:
    return Figures(
        writes=counts[Metric.WRITES].total(),
        refusals=dict(sorted(counts[Metric.REFUSALS].items(), key=lambda item: (-item[1], item[0]))),
        recalls=counts[Metric.RECALLS].total(),
        recall_ms=_durations(counts[Metric.RECALL_MS]),
        queue_lag_ms=_durations(counts[Metric.LAG_MS]),
        tokens_received=counts[Metric.TOKENS]["received"],
        tokens_counted=counts[Metric.TOKENS]["counted"],
    )


def _durations(buckets: Counter[str]) -> Durations:
    ordered, total = sorted(buckets, key=int), buckets.total()
    reached = list(zip(ordered, accumulate(buckets[bucket] for bucket in ordered), strict=True))

    def at(share: float) -> float | None:
        return next(
            (round(milliseconds(bucket), 1) for bucket, seen in reached if seen >= share * total), None
        )

    return Durations(at(0.5), at(0.95))


def _open_erasures(staff: Staff, dates: list[date]) -> Counter[date]:
    # A retained erasure has a time of finishing too, but is open until its last copy has gone.
    closed = Case(When(status=Erasure.Status.DONE, then=TruncDate("finished_at", tzinfo=UTC)))
    spans = (
        Erasure.objects.filter(organisation_id=staff.organisation_id)
        .annotate(first=TruncDate("created_at", tzinfo=UTC), last=closed)
        .filter(Q(last=None) | Q(last__gte=dates[0]))
        .values_list("first", "last")
        .annotate(count=Count("id"))
    )
    found: Counter[date] = Counter()
    for first, last, count in spans:
        found.update({day: count for day in dates if first <= day <= (last or day)})
    return found


def _backlog(staff: Staff) -> Backlog:
    # A job that is booked for later isn't waiting yet.
    waiting = Q(parked_at=None) & (Q(run_after__lte=timezone.now()) | Q(attempts__gt=0))
    jobs = Job.objects.filter(organisation_id=staff.organisation_id).aggregate(
        waiting_jobs=Count("id", filter=waiting),
        oldest_job_at=Min("created_at", filter=waiting),
        parked_jobs=Count("parked_at"),
    )
    erasures = open_erasures(staff).aggregate(open_erasures=Count("id"), oldest_erasure_at=Min("created_at"))
    return Backlog(**jobs, **erasures)
