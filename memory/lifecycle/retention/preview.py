"""How many memories a draft schedule would delete, and when. A large organisation is sampled."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from accounts.callers import Staff
from accounts.categories import SENSITIVE
from accounts.models import Membership, Principal, Role
from memory.models import Memory
from policies.retention.rules import Item, Rule, Standing, fate_of
from policies.retention.schedule import Schedule
from tenancy.scope import owner_scope

MAX_PEOPLE, MAX_MEMORIES = 200, 20_000
# A figure about a sensitive category must rest on at least this many people.
CROWD = 5
HORIZONS = {"now": 0, "within_7_days": 7, "within_30_days": 30, "within_a_year": 365}
PERIODS = (*HORIZONS, "later", "never")

Holding = tuple[Standing, list[Item]]


@dataclass(frozen=True, slots=True)
class Preview:
    # By period. Each memory is in one.
    deleted: dict[str, int]
    # How many of those would be hidden first, and purged only when their retention ends.
    preserved: int
    first_at: datetime | None
    people: int
    people_read: int
    estimated: bool
    # The positions of the rules that the figures leave out.
    rules_left_out: list[int]


def preview(staff: Staff, draft: Schedule) -> Preview:
    staff.require(Role.ADMIN)
    people, sample = _sample(staff, Principal.Kind.PERSON)
    left_out = [position for position, rule in enumerate(draft.rules) if _singles_out(rule, sample)]
    # Their files go by the same rules, but they are neither people nor part of a crowd.
    personas, their_sample = _sample(staff, Principal.Kind.PERSONA)
    rules = [rule for position, rule in enumerate(draft.rules) if position not in left_out]
    now = timezone.now()
    limits = [now + timedelta(days=days) for days in HORIZONS.values()]
    counts, preserved, times = dict.fromkeys(PERIODS, 0.0), 0.0, []
    for owners, holdings in ((people, sample), (personas, their_sample)):
        for standing, items in holdings:
            scale = owners / len(holdings)
            for item in items:
                fate = fate_of(rules, item, standing)
                counts[PERIODS[bisect_left(limits, fate.delete_at) if fate.delete_at else -1]] += scale
                if fate.delete_at:
                    times.append(max(now, fate.delete_at))
                    preserved += scale * (not fate.may_go(times[-1]))
    return Preview(
        deleted={period: round(count) for period, count in counts.items()},
        preserved=round(preserved),
        first_at=min(times).replace(hour=0, minute=0, second=0, microsecond=0) if times else None,
        people=people,
        people_read=len(sample),
        estimated=len(sample) + len(their_sample) < people + personas,
        rules_left_out=left_out,
    )


def _sample(staff: Staff, kind: Principal.Kind) -> tuple[int, list[Holding]]:
    """Ids are keyed hashes, so the first by id are a fair sample, and the same one each time."""
    everyone = Principal.objects.filter(organisation_id=staff.organisation_id, kind=kind, erasing=False)
    chosen = dict(everyone.order_by("id").values_list("id", "deactivated_at")[:MAX_PEOPLE])
    memberships = list(
        Membership.objects.filter(principal__in=chosen).values_list("principal_id", "group_id")
    )
    sample, read = [], 0
    for owner_id, deactivated_at in chosen.items():
        with owner_scope(owner_id):
            items = [Item(*facts) for _, *facts in Memory.objects.for_retention()]
        groups = {group for member, group in memberships if member == owner_id}
        sample.append((Standing(groups, deactivated_at), items))
        read += len(items)
        if read >= MAX_MEMORIES:
            break
    return max(everyone.count(), len(sample)), sample


def _singles_out(rule: Rule, sample: list[Holding]) -> bool:
    if rule.category not in SENSITIVE:
        return False
    return sum(any(rule.start_for(item, standing) for item in items) for standing, items in sample) < CROWD
