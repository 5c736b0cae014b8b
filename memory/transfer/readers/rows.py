"""A memory given as named values: a row of a CSV, of mem0 or of OpenMemory."""

import unicodedata
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from memory.transfer.readers.notes import note
from memory.transfer.readers.reading import Bad, Long, Reading, digest, name_of
from memory.transfer.readers.records import Dropped, Fault, Format, LeftOut, Note, Origin

TYPES = ("preference", "fact", "instruction", "project")
DATES = ("stated_at", "updated_at", "created_at", "date", "expires_at")

_YES = ("true", "yes", "y", "1", "1.0", "x", "pinned", "wahr", "ja", "vrai", "oui", "verdadero", "sí")
_NO = ("", "none", "false", "no", "n", "0", "0.0", "falsch", "nein", "faux", "non", "falso")
_BLANK = ("", "-", "null", "none", "n/a", "na", "#n/a", "nan")
_LIVE = ("active", "current", "saved", "confirmed", "enabled")
_GONE = (
    "deleted",
    "archived",
    "paused",
    "inactive",
    "expired",
    "superseded",
    "quarantined",
    "forgotten",
    "rejected",
)


def _word(value: object) -> str:
    return unicodedata.normalize("NFKC", str(value)).strip().rstrip(".").lower()


def is_blank(value: object) -> bool:
    return _word(value) in _BLANK


def text_in(values: Mapping[str, Any]) -> str:
    text = values.get("text")
    if isinstance(text, Long):
        raise Bad(Fault.TOO_LARGE, "Its text is too long for a memory.")
    if not isinstance(text, str) or not text.strip():
        raise Bad(Fault.MALFORMED, "It has no text.")
    return text.replace("\r\n", "\n").strip()


def date_in(reading: Reading, values: Mapping[str, Any], name: str) -> datetime | None:
    if is_blank(value := values.get(name)):
        return None
    if moment := reading.dates.read(value):
        return moment
    raise Bad(Fault.BAD_DATE, f"Its {name} can't be read as a date. Write it as YYYY-MM-DD.")


def flag_in(values: Mapping[str, Any], name: str) -> bool:
    word = _word(values.get(name))
    if word not in (*_YES, *_NO, *_BLANK):
        raise Bad(Fault.BAD_VALUE, f"Its value for {name} should be true or false.")
    return word in _YES


def choice_in(values: Mapping[str, Any], name: str, choices: tuple[str, ...]) -> str | None:
    word = _word(values.get(name))
    return word if word in choices else None


def read_row(reading: Reading, format: Format, values: Mapping[str, Any]) -> Note | LeftOut:
    if not is_blank(person := values.get("user_id")):
        reading.belongs_to(name_of(person), "user_id")
    text = text_in(values)
    scope = None if _word(values.get("scope")) == "null" else name_of(values.get("scope"))
    # A spreadsheet's ids are often 1, 2, 3, which the next spreadsheet has too.
    row_id = name_of(values.get("id")) if format == Format.MEM0 else None
    left_id = row_id or digest(text, scope)
    gone = choice_in(values, "status", _GONE) or not is_blank(values.get("deleted_at"))
    if gone or flag_in(values, "deleted"):
        return LeftOut(format=format, id=left_id, dropped={Dropped.DELETED: reading.tokens(text)})
    if not is_blank(values.get("status")) and not choice_in(values, "status", _LIVE):
        raise Bad(Fault.BAD_VALUE, "Its status is unknown, and may mean deleted. Write active, or nothing.")
    if choice_in(values, "role", ("assistant", "agent", "model", "system", "tool")):
        return LeftOut(format=format, id=left_id, dropped={Dropped.ASSISTANT: reading.tokens(text)})
    *stated, expires_at = (date_in(reading, values, name) for name in DATES)
    return note(
        reading,
        format,
        Origin.MEM0 if format == Format.MEM0 else Origin.ROW,
        text,
        row_id,
        stated_at=next(filter(None, stated), None),
        expires_at=expires_at,
        scope=scope,
        pinned=flag_in(values, "pinned"),
        type=choice_in(values, "type", TYPES),
    )
