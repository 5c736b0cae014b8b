"""Finding events, newest first, in a time that doesn't grow with the log.

An index on actors or reasons would be paid for by every recall. Instead each checkpoint says which of them
its events hold, and a search reads only the checkpoints that may match, and what is not sealed yet.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db import connection
from django.db.models import Max, Min, QuerySet

from audit.leaves import term
from audit.models import Checkpoint, Event

_END = 2**63 - 1
_CHECKPOINTS_A_PAGE = 64
_ACTIONS = """
    WITH RECURSIVE seen (action) AS (
        SELECT min(action) FROM audit_event WHERE organisation_id = %(organisation)s
        UNION ALL
        SELECT (SELECT min(action) FROM audit_event
            WHERE organisation_id = %(organisation)s AND action > seen.action)
        FROM seen WHERE action IS NOT NULL
    ) SELECT action FROM seen WHERE action IS NOT NULL"""


@dataclass(frozen=True, slots=True)
class Filters:
    person: UUID | None = None
    # An account's or a key's id, or the kind of an actor that has none.
    actor: UUID | str | None = None
    # Any of these.
    actions: tuple[str, ...] = ()
    reason: str = ""
    subject: UUID | None = None
    since: datetime | None = None
    # Not included.
    until: datetime | None = None


def search(
    organisation_id: UUID, filters: Filters, *, before: int | None = None, lot: int
) -> Iterator[Event]:
    """Reads `lot` events at a time, as they are asked for."""
    events = _matching(organisation_id, filters).order_by("-id")
    top = _END if before is None else before - 1
    has_index = filters.person or filters.subject or filters == Filters()
    for after, last in [(0, top)] if has_index else _ranges(organisation_id, filters, top):
        through = last
        while through > after:
            found = list(events.filter(id__gt=after, id__lte=through)[:lot])
            yield from found
            through = found[-1].id - 1 if len(found) == lot else after


def actions_in(organisation_id: UUID) -> list[str]:
    """One step through the index for each."""
    with connection.cursor() as cursor:
        cursor.execute(_ACTIONS, {"organisation": organisation_id})
        return [action for (action,) in cursor.fetchall()]


def _matching(organisation_id: UUID, filters: Filters) -> QuerySet[Event]:
    wanted = {
        "principal_id": filters.person,
        "actor_id" if isinstance(filters.actor, UUID) else "actor_kind": filters.actor,
        "action__in": filters.actions,
        "reason": filters.reason,
        "subject_id": filters.subject,
        "occurred_at__gte": filters.since,
        "occurred_at__lt": filters.until,
    }
    given = {name: value for name, value in wanted.items() if value}
    return Event.objects.filter(organisation_id=organisation_id, **given)


def _ranges(organisation_id: UUID, filters: Filters, top: int) -> Iterator[tuple[int, int]]:
    """(after, through] of the ids that may match, highest first."""
    rows = Checkpoint.objects.filter(organisation_id=organisation_id)
    sealed = rows.aggregate(last=Max("through"))["last"] or 0
    yield sealed, top
    through = (
        sealed if top >= sealed else rows.filter(through__gte=top).aggregate(last=Min("through"))["last"]
    )
    if filters.actor or filters.actions or filters.reason:
        actor = str(filters.actor or "")
        rows = rows.filter(
            terms__overlap=[term(actor, each, filters.reason) for each in filters.actions or [""]]
        )
    if filters.since:
        rows = rows.filter(latest__gte=int(filters.since.timestamp()))
    if filters.until:
        rows = rows.filter(earliest__lte=int(filters.until.timestamp()))
    spans = rows.order_by("-through", "after").values_list("after", "through")
    while page := list(spans.filter(through__lte=through, through__gt=0)[:_CHECKPOINTS_A_PAGE]):
        yield from ((after, min(last, top)) for after, last in _joined(page))
        # One with no events ends where it begins, and would be read for ever.
        through = min(page[-1][0], page[-1][1] - 1)


def _joined(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Neighbours take one query."""
    joined = spans[:1]
    for after, through in spans[1:]:
        if through >= joined[-1][0]:
            joined[-1] = (min(after, joined[-1][0]), joined[-1][1])
        else:
            joined.append((after, through))
    return joined
