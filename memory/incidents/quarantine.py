"""What an incident does to one lot of one owner's memories. Each step needs the owner's lock.

The worker and a replay of the ledger both come this way, so any step may be given the same lot twice.
"""

from collections.abc import Collection, Mapping
from uuid import UUID

from django.db.models import Case, F, QuerySet, Value, When
from django.utils import timezone

from accounts.spares import keep_spare
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind
from memory.incidents.events import REASON, IncidentEvent
from memory.incidents.stand_ins import bring_back_displaced, curate_again, displace_again
from memory.lifecycle.forget import bury_all
from memory.models import Memory, Notice, Quarantine, StandIn, Status
from memory.models.incidents import Verdict
from tenancy.actor import Actor
from tenancy.scope import current_owner


def awaiting_verdict(incident_id: UUID) -> QuerySet[Quarantine]:
    return Quarantine.objects.filter(incident_id=incident_id, verdict=Verdict.QUARANTINED)


def quarantine(incident_id: UUID, prints: Mapping[UUID, bytes], actor: Actor, *, last: bool) -> None:
    """`prints` has each memory's fingerprint. What they displaced comes back only with the owner's last lot,
    since it may be a suspect of a later one."""
    known = Quarantine.objects.filter(incident_id=incident_id, memory_id__in=list(prints))
    new = prints.keys() - set(known.values_list("memory_id", flat=True))
    # Recall serves the sections of a persona's file under ids of their own.
    sections = Memory.objects.filter(part_of__in=new).values_list("id", "fingerprint")
    lot = {key: prints[key] for key in new} | dict(sections)
    Quarantine.objects.bulk_create(
        Quarantine(incident_id=incident_id, memory_id=key, fingerprint=mark) for key, mark in lot.items()
    )
    Memory.objects.filter(id__in=list(lot)).update(state=Status.QUARANTINED, updated_at=timezone.now())
    if new:
        _tell(incident_id, Verdict.QUARANTINED, added=len(new))
        _log(IncidentEvent.QUARANTINED, new, incident_id, actor)
    _record(incident_id, Verdict.QUARANTINED, prints, actor, prints=list(prints.values()), last=last)
    if last:
        bring_back_displaced(actor)


def restore(incident_id: UUID, ids: Collection[UUID], actor: Actor) -> None:
    """A memory that another incident holds too stays in quarantine."""
    _close(incident_id, ids, Verdict.RESTORED, actor)
    held = Quarantine.objects.filter(memory_id__in=ids, verdict=Verdict.QUARANTINED).values("memory_id")
    freed = Memory.objects.filter(id__in=ids, state=Status.QUARANTINED).exclude(id__in=held)
    freed_ids = list(freed.values_list("id", flat=True))
    # A quarantine leaves the links between memories alone, so they still say what each one was.
    was = Case(When(superseded_at=None, then=Value(Status.ACTIVE)), default=Value(Status.SUPERSEDED))
    freed.update(state=was, updated_at=timezone.now())
    _log(IncidentEvent.RELEASED, freed_ids, incident_id, actor)
    displace_again(freed_ids, actor)
    bring_back_displaced(actor)
    curate_again(freed_ids)


def purge(incident_id: UUID, ids: Collection[UUID], actor: Actor) -> None:
    _close(incident_id, ids, Verdict.PURGED, actor)
    bring_back_displaced(actor)
    StandIn.objects.filter(suspect_id__in=ids).delete()
    bury_all(list(Memory.objects.filter(id__in=ids, part_of=None)), actor=actor, reason=REASON)


def _close(incident_id: UUID, ids: Collection[UUID], verdict: Verdict, actor: Actor) -> None:
    awaiting_verdict(incident_id).filter(memory_id__in=ids).update(verdict=verdict)
    _record(incident_id, verdict, ids, actor)
    if not awaiting_verdict(incident_id).exists():
        _tell(incident_id, verdict)


def _tell(incident_id: UUID, verdict: Verdict, *, added: int = 0) -> None:
    """Each change puts the notice back in the owner's inbox."""
    notice, _ = Notice.objects.get_or_create(principal_id=current_owner(), incident_id=incident_id)
    Notice.objects.filter(principal_id=notice.principal_id, id=notice.id).update(
        verdict=verdict, memories=F("memories") + added, updated_at=timezone.now(), dismissed_at=None
    )


def _log(event: IncidentEvent, ids: Collection[UUID], incident_id: UUID, actor: Actor) -> None:
    for memory_id in ids:
        audit.record(
            event,
            actor=actor,
            principal=current_owner(),
            subject=memory_id,
            reason=REASON,
            incident=incident_id,
        )


def _record(
    incident_id: UUID, verdict: Verdict, ids: Collection[UUID], actor: Actor, **facts: ledger.Fact
) -> None:
    keep_spare()
    ledger.record(
        Kind.QUARANTINE_CHANGED,
        organisation=actor.organisation_id,
        principal=current_owner(),
        subject=incident_id,
        verdict=verdict,
        memories=list(ids),
        **facts,
    )
