"""Pages by (created_at, id), so that a row is neither missed nor repeated while others come and go."""

import re
from datetime import UTC, datetime, timedelta
from typing import Any, Generic, NamedTuple, TypeVar
from uuid import UUID

from django.db.models import Model, Q, QuerySet

from tenancy.errors import Invalid

M = TypeVar("M", bound=Model)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)
_CURSOR = re.compile(r"([0-9]{1,17})_([0-9a-f]{32})")


class Page(NamedTuple, Generic[M]):
    items: list[M]
    cursor: str | None


def page_of(
    rows: QuerySet[M],
    *,
    size: int,
    cursor: str | None = None,
    oldest_first: bool = False,
    by: str = "created_at",
) -> Page[M]:
    sign, beyond = ("", "gt") if oldest_first else ("-", "lt")
    if cursor is not None:
        parts = _CURSOR.fullmatch(cursor)
        if parts is None:
            raise Invalid.field("cursor", "Use the link to the next page as it was given.")
        moment = _EPOCH + int(parts[1]) * _TICK
        same_moment = Q(**{by: moment, f"id__{beyond}": UUID(parts[2])})
        rows = rows.filter(Q(**{f"{by}__{beyond}": moment}) | same_moment)
    items = list(rows.order_by(f"{sign}{by}", f"{sign}id")[: size + 1])
    if len(items) <= size:
        return Page(items, None)
    last: Any = items[size - 1]
    return Page(items[:size], cursor_at(getattr(last, by), last.id))


def cursor_at(moment: datetime, row_id: UUID) -> str:
    return f"{(moment - _EPOCH) // _TICK}_{row_id.hex}"
