"""Which memories an incident concerns. Staff select by where a memory came from, never by what it says."""

import time
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.callers import Staff, check_user_id
from accounts.models import Credential, Organisation, Principal, Role
from audit import log as audit
from memory.incidents.events import IncidentEvent
from memory.models import Evidence, Import, Incident, Memory, Version
from tenancy.errors import Invalid, NotFound
from tenancy.ids import parse_id
from tenancy.scope import owner_scope

PREVIEW_SECONDS = 5.0
OWNERS_A_PAGE = 200


class Preview(NamedTuple):
    memories: int
    people: int
    # Fewer than `owners` if the time ran out. The counts are then lower bounds.
    owners_read: int
    owners: int

    @property
    def complete(self) -> bool:
        return self.owners_read >= self.owners


def draft_incident(
    staff: Staff,
    *,
    key: str | None = None,
    channel: str | None = None,
    import_id: str | None = None,
    conversation_id: str | None = None,
    user_id: str | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> Incident:
    """A checked selection, as an incident that is not saved."""
    staff.require(Role.ADMIN)
    if not (key or channel or import_id or conversation_id or since):
        raise Invalid("Give a key, a channel, an import, a conversation or the start of a time window.")
    for field, moment in (("since", since), ("until", until)):
        # The ledger could not give back a time at the very edge of the calendar.
        if moment and not 1900 <= moment.year < 9000:
            raise Invalid.field(field, "The year must be from 1900 to 8999.")
    if since and until and until <= since:
        raise Invalid.field("until", "The window must end after it starts.")
    organisation = Organisation.objects.get(id=staff.organisation_id)
    draft = Incident(
        organisation_id=organisation.id,
        key_id=_id_in("key", Credential.PREFIX, key),
        channel=channel or None,
        import_id=_id_in("import_id", Import.PREFIX, import_id),
        conversation_id=conversation_id or None,
        person_id=organisation.principal_id_of(check_user_id(user_id, "user_id")) if user_id else None,
        since=since,
        until=until,
    )
    if draft.key_id and not organisation.credentials.filter(id=draft.key_id).exists():
        raise Invalid.field("key", "This organisation has no such key or token.")
    if draft.person_id and not owners_of(draft).exists():
        raise Invalid.field("user_id", "Nobody has this user id.")
    return draft


def _id_in(field: str, prefix: str, given: str | None) -> UUID | None:
    try:
        return parse_id(prefix, given) if given else None
    except NotFound:
        raise Invalid.field(field, f"Give an id that starts with {prefix}_.") from None


def owners_of(incident: Incident) -> QuerySet[Principal]:
    owners = Principal.objects.filter(organisation_id=incident.organisation_id, erasing=False)
    return owners.filter(id=incident.person_id) if incident.person_id else owners


def pages_of_owners(incident: Incident) -> Iterator[list[UUID]]:
    ids, after = owners_of(incident).order_by("id").values_list("id", flat=True), incident.reached
    while page := list((ids.filter(id__gt=after) if after else ids)[:OWNERS_A_PAGE]):
        yield page
        after = page[-1]


def _given(**conditions: object) -> Q:
    return Q(**{name: value for name, value in conditions.items() if value is not None})


def selected(incident: Incident) -> QuerySet[Memory]:
    """Of the current owner's memories, those that the source wrote, changed or alone supports.

    One that it merely repeated is left: those words were there before. Times are the server's own, since a
    sender can put any date on a turn.
    """
    by = _given(actor_id=incident.key_id, created_at__gte=incident.since, created_at__lt=incident.until)
    through = _given(
        channel=incident.channel, import_id=incident.import_id, conversation_id=incident.conversation_id
    )
    evidence = Evidence.objects.filter(memory=OuterRef("id"))
    theirs, others = evidence.filter(by & through), evidence.exclude(by & through)
    wanted = Exists(theirs.exclude(outcome=Evidence.Outcome.MERGED)) | (Exists(theirs) & ~Exists(others))
    if not through:
        # Pinning a memory, or making it an instruction, leaves a version and no evidence.
        wanted |= Q(Exists(Version.objects.filter(by, memory=OuterRef("id"), number__gt=1)))
    return Memory.objects.filter(wanted)


def preview(staff: Staff, draft: Incident) -> Preview:
    staff.require(Role.ADMIN)
    deadline = time.monotonic() + PREVIEW_SECONDS
    counts: list[int] = []
    for owner_id in (each for page in pages_of_owners(draft) for each in page):
        if counts and time.monotonic() > deadline:
            break
        with owner_scope(owner_id):
            counts.append(selected(draft).count())
    found = Preview(sum(counts), sum(map(bool, counts)), len(counts), owners_of(draft).count())
    with transaction.atomic():
        audit.record(IncidentEvent.PREVIEWED, actor=staff.actor, memories=found.memories, people=found.people)
    return found
