"""Log lines, one JSON object each, that can't hold anyone's words."""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any

from tenancy import log_context

# Their lines are filled in with ids, codes, and what is wrong with a server or a process.
_FILLED_IN = (
    *("memsteward.", "memory.", "policies.", "accounts.", "audit.", "ledger.", "tenancy."),
    *("celery.", "kombu.", "psycopg.pool.", "uvicorn.", "multiprocessing."),
)


def is_no_refusal(record: logging.LogRecord) -> bool:
    """A 503 is an answer. Its cause is logged where it is found, and not once for every request."""
    return getattr(record, "status_code", None) != 503


def _message(record: logging.LogRecord) -> str:
    if request := getattr(record, "request", None):
        route = getattr(getattr(request, "resolver_match", None), "route", "an unknown route")
        return f"{getattr(record, 'status_code', 'Error')} on {route}"
    if record.name == "celery.app.trace" and isinstance(record.args, dict):
        # Celery's own line quotes the exception.
        return f"Task {record.args.get('name')} {record.args.get('description', 'ended')}"
    if f"{record.name}.".startswith(_FILLED_IN):
        return record.getMessage()
    # Any other library may fill in what a request held. asyncio quotes an exception after its first line.
    return record.msg.partition("\n")[0] if isinstance(record.msg, str) else type(record.msg).__name__


class TextlessFormatter(logging.Formatter):
    """Exception messages quote values and paths can hold tokens, so log types, frames and routes instead."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _message(record),
            "process": record.process,
            **log_context.fields.get(),
            **getattr(record, "facts", {}),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line)

    def formatException(self, ei: Any) -> str:  # noqa: N802
        lines: list[str] = []
        error, seen = ei[1], set()
        while error is not None and id(error) not in seen:
            seen.add(id(error))
            sqlstate = getattr(error, "sqlstate", None) or ""
            name = f"{type(error).__module__}.{type(error).__qualname__} {sqlstate}"
            lines += [name.rstrip() + "\n", *traceback.format_tb(error.__traceback__)]
            error = error.__cause__ or error.__context__
        return "".join(lines).rstrip()
