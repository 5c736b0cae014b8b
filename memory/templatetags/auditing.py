"""The log's codes as an auditor reads them."""

import re
from typing import Any

from django import template

from memory.auditing.trail import GATE, USE
from memory.events import MemoryEvent

register = template.Library()

_ID = re.compile(r"([a-z]+_)?[0-9a-f]{32}")
_STEPS: dict[str, str] = {
    MemoryEvent.TURN_RECEIVED: "A chat turn arrived",
    MemoryEvent.TURN_DONE: "The turn was read, and its text dropped",
    GATE: "Checked by the write gate",
    MemoryEvent.PROPOSED: "Proposed, and held for the person",
    MemoryEvent.CONFIRMED: "Confirmed by the person",
    MemoryEvent.CREATED: "Remembered",
    MemoryEvent.MERGED: "Heard again",
    MemoryEvent.EDITED: "Edited",
    MemoryEvent.REFUSED: "An edit was refused",
    MemoryEvent.SUPERSEDED: "Replaced by a newer memory",
    MemoryEvent.FOLDED: "Merged into another memory",
    USE: "Given to an assistant",
    MemoryEvent.FORGOTTEN: "Deleted",
    MemoryEvent.PURGED: "Its text, quotes and vector were removed",
}


@register.filter
def spelt_out(code: str) -> str:
    return code.replace(".", " ").replace("_", " ").capitalize()


@register.filter
def step_title(action: str) -> str:
    return _STEPS.get(action) or spelt_out(action)


@register.filter
def short_id(public_id: str) -> str:
    """Its end, since one owner's ids all start alike."""
    prefix, mark, digits = public_id.rpartition("_")
    return f"{prefix}{mark}…{digits[-8:]}"


@register.filter
def facts(details: Any) -> list[tuple[str, str]]:
    """Those that say something, each in a few characters."""
    pairs = details.items() if isinstance(details, dict) else [("details", details)]
    return [
        (name.replace("_", " "), _brief(value))
        for name, value in pairs
        if value not in (None, "", []) and not isinstance(value, dict)
    ]


def _brief(value: Any) -> str:
    if isinstance(value, list):
        more = f" and {len(value) - 3:,} more" if len(value) > 3 else ""
        shown = map(_brief, value[:3])
        return ", ".join(short_id(each) if _ID.fullmatch(each) else each for each in shown) + more
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)
