"""Removing an owner's short-lived rows once their time is up."""

from datetime import timedelta

from django.db.models import Min
from django.utils import timezone

from accounts.models import Principal
from accounts.models.principals import TIDY_AT_LEAST_EVERY
from accounts.principals import locked_profile
from audit import log as audit
from memory.events import MemoryEvent
from memory.jobs.queue import JobKind, enqueue
from memory.lifecycle.files import remove_stale_exports
from memory.lifecycle.retention.preserve import preserve_held
from memory.models import (
    Export,
    IdempotentReply,
    Import,
    Job,
    Proposal,
    Trace,
    Turn,
    exports,
    idempotency,
    imports,
    proposals,
    turns,
)
from memory.transfer.endings import stop_overdue
from memory.write.extraction import abandon_turns
from policies.retention.schedule import schedule_of
from tenancy.actor import Actor
from tenancy.scope import owner_scope

BATCH = 1_000
# A busy owner's traces and replies lapse all the time. They hold no text, so they go in daily lots.
LOT = timedelta(days=1)


def enqueue_due_tidying() -> None:
    due = Principal.objects.filter(tidy_at__lte=timezone.now()).order_by("tidy_at")
    for principal_id, organisation_id in due.values_list("id", "organisation_id")[:BATCH]:
        enqueue(JobKind.TIDY, principal_id, organisation_id=organisation_id, principal_id=principal_id)


def tidy(job: Job) -> None:
    actor, now = Actor.system(job.organisation_id), timezone.now()
    trace_lifetime = timedelta(days=schedule_of(job.organisation_id).days_of_traces)
    with owner_scope(job.principal_id):
        locked_profile()
        unread = Turn.objects.filter(user_messages__isnull=False)
        overdue = unread.filter(created_at__lte=now - turns.TEXT_LIFETIME)
        abandon_turns(overdue, Turn.Status.FAILED, actor=actor, reason="expired")

        unanswered = Proposal.stored.filter(created_at__lte=now - proposals.LIFETIME)
        for proposal_id in unanswered.values_list("id", flat=True):
            audit.record(
                MemoryEvent.PROPOSAL_DROPPED,
                actor=actor,
                principal=job.principal_id,
                subject=proposal_id,
                reason="expired",
            )
        preserve_held(unanswered, job.organisation_id)
        unanswered.delete()

        remove_stale_exports()
        stop_overdue(actor)
        IdempotentReply.objects.filter(created_at__lte=now - idempotency.LIFETIME).delete()
        if traces := Trace.objects.filter(created_at__lte=now - trace_lifetime).delete()[0]:
            audit.record(MemoryEvent.TIDIED, actor=actor, principal=job.principal_id, traces=traces)

        # Recall doesn't book a visit for its traces, so the next one is never further off than they live.
        deadlines = [now + min(TIDY_AT_LEAST_EVERY, trace_lifetime)]
        for rows, lifetime in (
            (unread, turns.TEXT_LIFETIME),
            (Proposal.stored.all(), proposals.LIFETIME),
            (Import.objects.filter(status__in=imports.OPEN), imports.UPLOAD_LIFETIME),
            (Export.stored.all(), exports.LIFETIME),
            (IdempotentReply.objects.all(), idempotency.LIFETIME + LOT),
            (Trace.objects.all(), trace_lifetime + LOT),
        ):
            if oldest := rows.aggregate(at=Min("created_at"))["at"]:
                deadlines.append(oldest + lifetime)
        Principal.objects.filter(id=job.principal_id).update(tidy_at=min(deadlines))
