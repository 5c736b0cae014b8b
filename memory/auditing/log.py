"""Searching the organisation's audit log."""

import re
from collections.abc import Iterable
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from accounts.callers import Staff
from accounts.events import AccountEvent
from accounts.models import Organisation, Role
from audit.models import Event
from audit.search import Filters, search
from memory.auditing.names import Names, Who, Whom, find_actor, find_person, subject_of
from tenancy.errors import Invalid
from tenancy.ids import any_id

DENIALS = (AccountEvent.ACCESS_DENIED.value, AccountEvent.SIGN_IN_FAILED.value)

_CODE = re.compile(r"[a-z0-9_.:-]{0,64}")
_CURSOR = re.compile(r"[0-9]{1,18}")


class Line(NamedTuple):
    """An event, with today's names for its ids."""

    id: int
    occurred_at: datetime
    action: str
    reason: str
    actor: Who
    person: Whom | None
    subject: str | None
    details: Any

    def as_json(self) -> dict[str, Any]:
        named = {"actor": self.actor._asdict(), "person": self.person and self.person._asdict()}
        return self._asdict() | named


class Found(NamedTuple):
    items: list[Line]
    cursor: str | None


def filters_for(
    staff: Staff,
    *,
    person: str = "",
    actor: str = "",
    action: str = "",
    reason: str = "",
    subject: str = "",
    denied: bool = False,
    since: datetime | None = None,
    until: datetime | None = None,
) -> Filters:
    staff.require(Role.AUDITOR)
    organisation = Organisation.objects.get(id=staff.organisation_id)
    for name, code in (("action", action), ("reason", reason)):
        if not _CODE.fullmatch(code):
            raise Invalid.field(name, "Give a code as the log shows it, in lower case and with no spaces.")
    if denied and action and action not in DENIALS:
        raise Invalid.field("action", f"Denied attempts are {' and '.join(DENIALS)}.")
    if subject and any_id(subject) is None:
        raise Invalid.field("subject", "Give an id, such as mem_ and 32 hex digits.")
    if since and until and until <= since:
        raise Invalid.field("until", "The end must be after the start.")
    actor_id = find_actor(organisation, actor) if actor else None
    if actor and actor_id is None:
        raise Invalid.field("actor", "Give an account’s user id, a key’s id, “system” or “operator”.")
    return Filters(
        person=find_person(organisation, person) if person else None,
        actor=actor_id,
        actions=(action,) if action else DENIALS if denied else (),
        reason=reason,
        subject=any_id(subject),
        since=since,
        until=until,
    )


def cursor_number(cursor: str | None) -> int | None:
    if cursor is not None and not _CURSOR.fullmatch(cursor):
        raise Invalid.field("cursor", "Use the link to the next page as it was given.")
    return None if cursor is None else int(cursor)


def find_events(staff: Staff, filters: Filters, *, size: int, cursor: str | None = None) -> Found:
    staff.require(Role.AUDITOR)
    matches = search(staff.organisation_id, filters, before=cursor_number(cursor), lot=size + 1)
    events = list(islice(matches, size + 1))
    return Found(lines_of(staff, events[:size]), str(events[size - 1].id) if len(events) > size else None)


def lines_of(staff: Staff, events: Iterable[Event]) -> list[Line]:
    events = list(events)
    names = Names(
        staff.organisation_id, (key for each in events for key in (each.actor_id, each.principal_id))
    )
    return [
        Line(
            event.id,
            event.occurred_at,
            event.action,
            event.reason,
            names.actor(event.actor_kind, event.actor_id),
            names.person(event.principal_id) if event.principal_id else None,
            subject_of(event),
            event.details,
        )
        for event in events
    ]
