"""Carrying an incident's step through, owner by owner and lot by lot. Each lot commits by itself."""

import time
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from accounts.principals import locked_profile
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind
from memory.incidents.events import IncidentEvent
from memory.incidents.quarantine import awaiting_verdict, purge, quarantine, restore
from memory.incidents.selection import pages_of_owners, selected
from memory.jobs.queue import JobKind, enqueue
from memory.lifecycle.erasure import SHIFT_SECONDS
from memory.lifecycle.forget import LOT
from memory.models import Incident, Job, Memory, Quarantine
from memory.models.incidents import ENDS_AS, Verdict
from tenancy.actor import Actor, ActorKind
from tenancy.scope import owner_scope


def book_shift(organisation_id: UUID) -> None:
    # A subject of its own, because the job that books the next shift is still in the table.
    enqueue(JobKind.INCIDENTS, uuid4(), organisation_id=organisation_id, principal_id=organisation_id)


def continue_incidents(job: Job) -> None:
    deadline = time.monotonic() + SHIFT_SECONDS
    working = Incident.objects.filter(organisation_id=job.organisation_id, status__in=list(ENDS_AS))
    # Taking memories out of use is what can't wait.
    for incident in sorted(working, key=lambda each: each.status != Incident.Status.QUARANTINING):
        if not advance(incident, deadline):
            book_shift(job.organisation_id)
            return


def advance(incident: Incident, deadline: float) -> bool:
    """False if the time ran out. The request that asked for the step and a worker may both be in here."""
    run = _search if incident.status == Incident.Status.QUARANTINING else _carry_out
    if not run(incident, deadline):
        return False
    with transaction.atomic():
        if _this_step(incident).update(status=ENDS_AS[incident.status], reached=None):
            incident.refresh_from_db()
            record_step(incident, IncidentEvent.STEP_DONE, Actor.system(incident.organisation_id))
    return True


def _this_step(incident: Incident) -> QuerySet[Incident]:
    """Empty once the step has ended, or staff have asked for another."""
    return Incident.objects.filter(id=incident.id, status=incident.status, changed_at=incident.changed_at)


def _asker(incident: Incident) -> Actor:
    return Actor(ActorKind(incident.actor_kind), incident.organisation_id, incident.actor_id)


def _search(incident: Incident, deadline: float) -> bool:
    for page in pages_of_owners(incident):
        for owner_id in page:
            while _quarantine_lot(incident, owner_id):
                if time.monotonic() > deadline:
                    return False
            if owner_id == page[-1] or time.monotonic() > deadline:
                if not _this_step(incident).update(reached=owner_id):
                    return True
                if time.monotonic() > deadline:
                    return False
    return True


def _not_yet_taken(incident: Incident) -> QuerySet[Memory]:
    taken = Quarantine.objects.filter(incident_id=incident.id, memory_id=OuterRef("id"))
    return selected(incident).filter(~Exists(taken))


def _quarantine_lot(incident: Incident, owner_id: UUID) -> bool:
    """True if the owner has more."""
    with owner_scope(owner_id):
        # Most owners have none, and need no lock.
        if not _not_yet_taken(incident).exists() or not _lock(incident) or locked_profile() is None:
            return False
        found = list(_not_yet_taken(incident).values_list("id", "fingerprint")[: LOT + 1])
        prints = {key: bytes(mark) for key, mark in found[:LOT]}
        quarantine(incident.id, prints, _asker(incident), last=len(found) <= LOT)
    return len(found) > LOT


def _lock(incident: Incident) -> bool:
    return _this_step(incident).select_for_update(no_key=True).first() is not None


def _carry_out(incident: Incident, deadline: float) -> bool:
    step = restore if incident.status == Incident.Status.RESTORING else purge
    for notice in incident.notices.filter(verdict=Verdict.QUARANTINED).order_by("principal_id"):
        more = True
        while more:
            with owner_scope(notice.principal_id):
                if not _lock(incident):
                    return True
                if locked_profile() is None:
                    break  # An erasure has taken over.
                ids = list(awaiting_verdict(incident.id).values_list("memory_id", flat=True)[: LOT + 1])
                if ids:
                    step(incident.id, ids[:LOT], _asker(incident))
            more = len(ids) > LOT
            if time.monotonic() > deadline:
                return False
    return True


def record_step(incident: Incident, event: IncidentEvent, actor: Actor, **details: audit.Detail) -> None:
    audit.record(event, actor=actor, principal=None, subject=incident.id, reason=incident.status, **details)
    ledger.record(
        Kind.INCIDENT_CHANGED,
        organisation=incident.organisation_id,
        subject=incident.id,
        status=incident.status,
        ids=[incident.key_id, incident.import_id, incident.person_id],
        window=[incident.since, incident.until],
        worded=bool(incident.channel or incident.conversation_id or incident.selection_lost),
    )
