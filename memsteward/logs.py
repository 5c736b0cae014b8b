"""Log lines that can't hold anyone's words."""

import logging
import traceback
from typing import Any


def is_no_refusal(record: logging.LogRecord) -> bool:
    """A 503 is an answer. Its cause is logged where it is found, and not once for every request."""
    return getattr(record, "status_code", None) != 503


class TextlessFormatter(logging.Formatter):
    """Exception messages quote values and paths can hold tokens, so log types, frames and routes instead."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        record = logging.makeLogRecord({**record.__dict__, "exc_text": None})
        if request := getattr(record, "request", None):
            route = getattr(getattr(request, "resolver_match", None), "route", "an unknown route")
            record.msg, record.args = "%s on %s", (getattr(record, "status_code", "Error"), route)
        return super().format(record)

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
