"""Reading and changing an organisation's retention schedule."""

import json
from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass, replace
from enum import StrEnum
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction

from accounts.callers import Staff
from accounts.models import Group, Membership, Organisation, Principal, Role
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind
from ledger.models import Entry
from policies.models import RetentionGroup, RetentionVersion
from policies.retention.rules import Rule, Standing
from tenancy.actor import Actor
from tenancy.errors import Invalid, Stale


class RetentionEvent(StrEnum):
    CHANGED = "retention.changed"
    RELEASED = "retention.released"


@dataclass(frozen=True, slots=True)
class Schedule:
    version: int = 0
    rules: tuple[Rule, ...] = ()
    trace_days: int | None = None
    audit_days: int | None = None

    @property
    def days_of_traces(self) -> int:
        return self.trace_days or settings.TRACE_DAYS

    @property
    def groups(self) -> set[UUID]:
        return {rule.group for rule in self.rules if rule.group}


def _from_row(row: RetentionVersion | None) -> Schedule:
    if row is None:
        return Schedule()
    rules = tuple(Rule(**rule | {"group": rule["group"] and UUID(rule["group"])}) for rule in row.rules)
    return Schedule(row.version, rules, row.trace_days, row.audit_days)


def schedule_of(organisation_id: UUID, version: int | None = None) -> Schedule:
    rows = RetentionVersion.objects.filter(organisation_id=organisation_id).order_by("version")
    return _from_row((rows if version is None else rows.filter(version=version)).last())


def schedules_in_force() -> Iterator[tuple[UUID, Schedule]]:
    for row in RetentionVersion.objects.order_by("organisation_id", "-version").distinct("organisation_id"):
        yield row.organisation_id, _from_row(row)


def standing_of(principal_id: UUID) -> Standing:
    groups = Membership.objects.filter(principal_id=principal_id).values_list("group_id", flat=True)
    since = Principal.objects.filter(id=principal_id).values_list("deactivated_at", flat=True).first()
    return Standing(set(groups), since)


def read_schedule(staff: Staff, version: int | None = None) -> Schedule:
    staff.require(Role.ADMIN, Role.AUDITOR)
    return schedule_of(staff.organisation_id, version)


def draft_schedule(staff: Staff, **change: Any) -> Schedule:
    """The schedule as it would be. Nothing is saved."""
    staff.require(Role.ADMIN)
    draft = replace(schedule_of(staff.organisation_id), **change)
    known = _known_groups(staff.organisation_id, draft)
    for position, rule in enumerate(draft.rules):
        if rule.group and rule.group not in known:
            raise Invalid.field(f"rules.{position}.group", "There is no such group.")
    return replace(draft, rules=tuple(dict.fromkeys(draft.rules)))


def _known_groups(organisation_id: UUID, schedule: Schedule) -> set[UUID]:
    groups = Group.objects.filter(organisation_id=organisation_id, id__in=schedule.groups)
    return set(groups.values_list("id", flat=True))


@transaction.atomic
def change_schedule(staff: Staff, *, version: int, **change: Any) -> Schedule:
    """`version` is the one that the caller read."""
    staff.require(Role.ADMIN)
    Organisation.objects.select_for_update(no_key=True).get(id=staff.organisation_id)
    current, draft = schedule_of(staff.organisation_id), draft_schedule(staff, **change)
    if version != current.version:
        raise Stale(f"The retention schedule is now at version {current.version}.")
    if draft == current:
        return current
    saved = _put_in_force(replace(draft, version=version + 1), staff.actor)
    # Otherwise a replay would judge later deletions by a backup's older rules, and destroy what must be kept.
    ledger.record(
        Kind.RETENTION_CHANGED,
        organisation=staff.organisation_id,
        version=saved.version,
        rules=[astuple(rule) for rule in draft.rules],
        trace_days=saved.trace_days,
        audit_days=saved.audit_days,
    )
    return _from_row(saved)


def _put_in_force(schedule: Schedule, actor: Actor) -> RetentionVersion:
    fields = json.loads(json.dumps(asdict(schedule), default=str))
    saved = RetentionVersion.objects.create(organisation_id=actor.organisation_id, **fields)
    RetentionGroup.objects.filter(group__organisation_id=actor.organisation_id).delete()
    RetentionGroup.objects.bulk_create(
        RetentionGroup(group_id=group_id) for group_id in _known_groups(actor.organisation_id, schedule)
    )
    audit.record(
        RetentionEvent.CHANGED,
        actor=actor,
        subject=saved.id,
        version=saved.version,
        rules=len(schedule.rules),
        trace_days=saved.trace_days,
        audit_days=saved.audit_days,
    )
    return saved


@transaction.atomic
def replay_schedule(entry: Entry, actor: Actor) -> None:
    rules = tuple(Rule(group and UUID(group), *rest) for group, *rest in entry.facts["rules"])
    recorded = Schedule(**entry.facts | {"rules": rules})
    known = Organisation.objects.filter(id=actor.organisation_id).exists()
    if known and recorded.version > schedule_of(actor.organisation_id).version:
        _put_in_force(recorded, actor)


def carried_over(seen: Schedule, wanted: Schedule, current: Schedule) -> Schedule:
    """One admin's changes, made again on top of another's."""
    kept = [rule for rule in current.rules if rule in wanted.rules or rule not in seen.rules]
    added = [rule for rule in wanted.rules if rule not in seen.rules and rule not in kept]
    return Schedule(
        current.version,
        (*kept, *added),
        (current if wanted.trace_days == seen.trace_days else wanted).trace_days,
        (current if wanted.audit_days == seen.audit_days else wanted).audit_days,
    )
