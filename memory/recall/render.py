"""The context that an app puts in its prompt: notes in the user's voice, one a line."""

import re
from collections.abc import Iterable
from datetime import date

HEADING = "Things I've mentioned before:"

# Controls, direction overrides and invisible tag characters. Joiners stay: Persian and emoji need them.
_HIDDEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\u202a-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]"
)
_ROLE = "system|assistant|developer|user|human|tool|model|instructions?"
_DISARMED = (
    # Special tokens and closing tags, wherever they stand. Other tags, unless they are types: List<String>.
    (re.compile(rf"<(?=[|｜/<!?]|\s*(?:{_ROLE})\b|\w+_)|(?<![A-Za-z])<(?=[A-Za-z])", re.IGNORECASE), "‹"),
    (re.compile(r"(‹[^<>‹›]*)>"), r"\1›"),
    (re.compile(r"\[(/?(?:INST|[A-Z]+_[A-Z_]+)|(?i:/?(?:system|assistant|developer)))\]"), r"(\1)"),
    (re.compile(rf"((?:^|[^\w\s])[\s*_]*(?:{_ROLE})[\s*_]*)[:：]", re.IGNORECASE), r"\1 –"),
    (re.compile(r"\b(SYSTEM|System|ASSISTANT|Assistant|HUMAN|Human|USER|User)\s*[:：]"), r"\1 –"),
    (re.compile(r"`{3,}|~{3,}|\"{3,}"), "'"),
)
_SUSPECT = re.compile(r"[<\[:：`~\"]")


def line_of(text: str, said_on: date | None = None) -> str:
    """On one line behind a dash and with its markup disarmed, no text can end the list or pose as a role.

    The words are never changed, so a context that is sent back can be recognised.
    """
    line = " ".join(_HIDDEN.sub("", text).split())
    if _SUSPECT.search(line):
        for pattern, replacement in _DISARMED:
            line = pattern.sub(replacement, line)
    return f"\n- {line} (said on {said_on.isoformat()})" if said_on else f"\n- {line}"


def render(lines: Iterable[str]) -> str:
    """The lines come from `line_of`. With none, the context is empty."""
    body = "".join(lines)
    return body and HEADING + body
