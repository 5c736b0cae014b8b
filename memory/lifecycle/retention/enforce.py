"""Beat finds the owners who are due, and a worker applies the schedule to one of them at a time."""

import time
from datetime import datetime
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from accounts.models import Principal
from accounts.principals import locked_profile, tidy_by
from memory.jobs.queue import JobKind, enqueue
from memory.lifecycle.erasure import SHIFT_SECONDS, complete
from memory.lifecycle.forget import LOT, bury_all
from memory.lifecycle.retention.preserve import keeps_copies_from, release
from memory.models import Erasure, Job, Memory
from policies.cases.holds import cases_ever_held, held_until, holds_on
from policies.retention.audit_log import trim_audit_log
from policies.retention.rules import Item, fate_of
from policies.retention.schedule import Schedule, schedule_of, schedules_in_force, standing_of
from tenancy.actor import Actor
from tenancy.scope import owner_scope

REASON = "retention"
OWNERS_A_ROUND = 1_000


def enqueue_due_retention() -> None:
    """Saving a schedule touches no owner. Its new version is what makes each of them due once."""
    for organisation_id, schedule in schedules_in_force():
        due = Q(retention_at__lte=timezone.now()) | Q(retention_version__lt=schedule.version)
        _book_visits(organisation_id, due)
        if schedule.audit_days:
            trim_audit_log(organisation_id)
    # A hold leaves copies even where there is no schedule.
    for case in cases_ever_held():
        _book_visits(case.organisation_id, Q(retention_at__lte=timezone.now()), among=case.custodians)


def _book_visits(organisation_id: UUID, due: Q, among: list[UUID] | None = None) -> None:
    due &= Q(organisation_id=organisation_id)
    # Longest waiting first: each write makes its owner due, and busy owners could fill every round.
    present = Principal.objects.filter(due, erasing=False).order_by("retention_version", "retention_at")
    erased = Erasure.objects.filter(due, status=Erasure.Status.RETAINED)
    if among is not None:
        present, erased = present.filter(id__in=among), erased.filter(principal_id__in=among)
    for owner_id in {
        *present.values_list("id", flat=True)[:OWNERS_A_ROUND],
        *erased.values_list("principal_id", flat=True)[:OWNERS_A_ROUND],
    }:
        enqueue(JobKind.RETAIN, owner_id, organisation_id=organisation_id, principal_id=owner_id)


def enforce(job: Job) -> None:
    """Each lot commits by itself. An owner with more left after the shift stays due."""
    deadline = time.monotonic() + SHIFT_SECONDS
    while _visit(job.principal_id, Actor.system(job.organisation_id)) and time.monotonic() < deadline:
        pass


def _visit(owner_id: UUID, actor: Actor) -> bool:
    """True if more is due already."""
    with owner_scope(owner_id):
        present = locked_profile() is not None
        # Locked, so that a change of groups meanwhile books its visit after this one books the next.
        person = Principal.objects.select_for_update(no_key=True).filter(id=owner_id).first()
        schedule = schedule_of(actor.organisation_id)
        times = (_delete_lot(owner_id, schedule, actor) if present else None, release(schedule, actor))
        following = min(filter(None, times), default=None)
        booking = {"retention_at": following, "retention_version": schedule.version}
        Principal.objects.filter(id=owner_id).update(**booking)
        if person and person.retention_version != schedule.version:
            # The period for traces may have changed.
            tidy_by(owner_id, timezone.now())
        retained = Erasure.objects.filter(principal_id=owner_id, status=Erasure.Status.RETAINED)
        for erasure in retained.select_for_update():
            if not keeps_copies_from(erasure):
                complete(erasure)
        retained.update(**booking)
    return following is not None and following <= timezone.now()


def _delete_lot(owner_id: UUID, schedule: Schedule, actor: Actor) -> datetime | None:
    """Says when the next memory is due."""
    if not any(rule.delete_after_days for rule in schedule.rules):
        return None
    standing, now = standing_of(owner_id), timezone.now()
    rows = Memory.objects.for_retention()
    holds = holds_on(owner_id, actor.organisation_id)

    def due_at(item: Item) -> datetime | None:
        return fate_of(schedule.rules, item, standing).held(held_until(holds, item.created_at)).delete_at

    dated = sorted((at, key) for key, *facts in rows if (at := due_at(Item(*facts))))
    lot = [key for at, key in dated[:LOT] if at <= now]
    bury_all(list(Memory.objects.filter(id__in=lot)), actor=actor, reason=REASON)
    return dated[len(lot)][0] if len(dated) > len(lot) else None
