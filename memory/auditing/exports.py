"""A search's events as a file, written as it is sent."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice

import orjson
from django.db import transaction
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from accounts.callers import Staff
from accounts.models import Role
from audit import log as audit
from audit.events import AuditEvent
from audit.search import Filters, search
from memory.auditing.log import Line, lines_of
from tenancy.errors import Invalid
from tenancy.spreadsheets import safe_cell

FORMATS = {"csv": "text/csv; charset=utf-8", "jsonl": "application/jsonl"}
LOT = 2_000
COLUMNS = (
    *("id", "occurred_at", "action", "reason", "actor_kind", "actor_id", "actor_name"),
    *("person_id", "person_user_id", "subject", "details"),
)


def export_events(staff: Staff, filters: Filters, format: str) -> StreamingHttpResponse:
    """Logged before the first byte. It holds the events from before its own."""
    staff.require(Role.AUDITOR)
    if format not in FORMATS:
        raise Invalid.field("format", f"This must be one of: {', '.join(FORMATS)}.")
    with transaction.atomic():
        logged = audit.record(
            AuditEvent.EXPORTED,
            actor=staff.actor,
            format=format,
            person=filters.person,
            by=filters.actor,
            actions=filters.actions,
            with_reason=filters.reason,
            about=filters.subject,
            since=int(filters.since.timestamp()) if filters.since else None,
            until=int(filters.until.timestamp()) if filters.until else None,
        )
    events = search(staff.organisation_id, filters, before=logged.id, lot=LOT)
    lots = iter(lambda: lines_of(staff, islice(events, LOT)), [])
    name = f"audit-{timezone.now():%Y%m%d-%H%M%S}.{format}"
    headers = {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "no-store"}
    chunks = _as_csv(lots) if format == "csv" else _as_json_lines(lots)
    return StreamingHttpResponse(chunks, content_type=FORMATS[format], headers=headers)


def _as_json_lines(lots: Iterable[list[Line]]) -> Iterator[bytes]:
    options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z
    for lines in lots:
        yield b"".join(orjson.dumps(line.as_json(), option=options) for line in lines)


def _as_csv(lots: Iterable[list[Line]]) -> Iterator[bytes]:
    # Without the byte order mark, Excel misreads names that aren't ASCII.
    yield _rows([COLUMNS]).encode("utf-8-sig")
    for lines in lots:
        yield _rows(map(_cells, lines)).encode()


def _cells(line: Line) -> Iterable[str]:
    at = line.occurred_at.isoformat().replace("+00:00", "Z")
    who = (*line.actor, *(line.person or ("", "")))
    cells = (
        str(line.id),
        at,
        line.action,
        line.reason,
        *who,
        line.subject,
        orjson.dumps(line.details).decode(),
    )
    return [safe_cell(cell or "") for cell in cells]


def _rows(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    # Quoted, a cell stays one cell where the list separator is a semicolon.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()
