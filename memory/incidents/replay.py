"""Bringing a restored database's incidents level with the ledger."""

from datetime import UTC, datetime
from uuid import UUID

from django.db import transaction

from accounts.models import Profile
from audit import log as audit
from ledger.models import Entry
from ledger.reader import overtaken
from memory.incidents.events import IncidentEvent
from memory.incidents.progress import book_shift
from memory.incidents.quarantine import purge, quarantine, restore
from memory.models import Incident
from memory.models.incidents import Verdict
from tenancy.actor import Actor

# The ledger holds no text, so an incident that the backup lacks comes back under this name.
RESTORED = "Restored incident"


@transaction.atomic
def replay_incident(entry: Entry, actor: Actor) -> None:
    if overtaken(entry):
        return
    assert entry.subject_id is not None
    key_id, import_id, person_id = (each and UUID(each) for each in entry.facts["ids"])
    since, until = (None if at is None else datetime.fromtimestamp(at, UTC) for at in entry.facts["window"])
    incident = Incident.objects.filter(id=entry.subject_id).first() or Incident(
        id=entry.subject_id,
        organisation_id=entry.organisation_id,
        name=RESTORED,
        key_id=key_id,
        import_id=import_id,
        person_id=person_id,
        since=since,
        until=until,
        selection_lost=entry.facts["worded"],
        created_at=entry.at,
    )
    incident.status, incident.reached, incident.changed_at = entry.facts["status"], None, entry.at
    incident.actor_kind, incident.actor_id = actor.kind, actor.id
    # What is left of the selection would take in too much.
    if incident.selection_lost and incident.status == Incident.Status.QUARANTINING:
        incident.status = Incident.Status.QUARANTINED
    incident.save()
    audit.record(IncidentEvent.REPLAYED, actor=actor, subject=incident.id, reason=incident.status)
    if incident.is_working:
        book_shift(incident.organisation_id)


def replay_lot(entry: Entry, actor: Actor, profile: Profile) -> None:
    """A memory that the backup lacks leaves its fingerprint, so a turn that is read again can't remake it."""
    assert entry.subject_id is not None
    facts, ids = entry.facts, [UUID(each) for each in entry.facts["memories"]]
    if not Incident.objects.filter(id=entry.subject_id).exists():
        # The file that opened it is missing or damaged.
        Incident.objects.create(
            id=entry.subject_id,
            organisation_id=entry.organisation_id,
            name=RESTORED,
            status=Incident.Status.QUARANTINED,
            selection_lost=True,
            actor_kind=actor.kind,
        )
    if facts["verdict"] == Verdict.QUARANTINED:
        prints = dict(zip(ids, map(bytes.fromhex, facts["prints"]), strict=True))
        quarantine(entry.subject_id, prints, actor, last=facts["last"])
    else:
        (restore if facts["verdict"] == Verdict.RESTORED else purge)(entry.subject_id, ids, actor)
