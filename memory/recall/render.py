"""The context that an app puts in its prompt: notes in the user's voice, one a line."""

import re
from collections.abc import Iterable
from datetime import date

HEADING = "Things I've mentioned before:"

# Controls, direction marks and invisible characters, any of which could split a tag or a role's name.
_HIDDEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
    "\ufeff\U000e0000-\U000e007f]"
)
# Persian and emoji need joiners and variation selectors, but never after ASCII other than a keycap's.
_STRAY_JOINERS = re.compile('(?<=[ -"$-)+-/:-~])[\u200c\u200d\ufe00-\ufe0f]+')
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_ROLE = "system|assistant|developer|user|human|tool|model|instructions?"
_LABEL = f"{_ROLE}|ai|系统|系統|助手|用户|用戶|システム|アシスタント|ユーザー"
_DISARMED = (
    # Special tokens and closing tags, wherever they stand. Other tags, unless they are types: List<String>.
    (re.compile(rf"(?i)<(?=[|<!?]|\s*(?:/|(?:{_ROLE})\b)|\w+_)|(?<![A-Za-z])<(?=[A-Za-z])"), "‹"),
    (re.compile(r"(‹[^<>‹›]*)>"), r"\1›"),
    (re.compile(r"\[(/?(?:INST|[A-Z]+_[A-Z_]+)|(?i:/?(?:system|assistant|developer)))\]"), r"(\1)"),
    (re.compile(rf"((?:^|\n|[^\w\s])[\s*_]*(?:{_LABEL})[\s*_]*):", re.IGNORECASE), r"\1 –"),
    (re.compile(r"\b(SYSTEM|System|ASSISTANT|Assistant|HUMAN|Human|USER|User)\s*:"), r"\1 –"),
    (re.compile(r"`{3,}|~{3,}|\"{3,}"), "'"),
)
_SUSPECT = re.compile(r"[<\[:`~\"]")


def line_of(text: str, said_on: date | None = None) -> str:
    """On one line behind a dash and with its markup disarmed, no text can end the list or pose as a role.

    The words are never changed, so a context that is sent back can be recognised.
    """
    if text.isascii() and text.isprintable():
        line = _disarmed(" ".join(text.split()))
    else:
        # The lines are joined last, since only its place at the start of one marks "system:" as a label.
        lines = map(str.split, _STRAY_JOINERS.sub("", _HIDDEN.sub("", text)).splitlines())
        line = _disarmed("\n".join(map(" ".join, filter(None, lines)))).replace("\n", " ")
    return f"\n- {line} (said on {said_on.isoformat()})" if said_on else f"\n- {line}"


def _disarmed(line: str) -> str:
    """A model reads full-width markup as it does ASCII. A line with no markup keeps its full-width forms."""
    narrow = safe = line if line.isascii() else line.translate(_NARROW)
    if _SUSPECT.search(narrow):
        for pattern, replacement in _DISARMED:
            safe = pattern.sub(replacement, safe)
    return line if safe == narrow else safe


def render(lines: Iterable[str]) -> str:
    """The lines come from `line_of`. With none, the context is empty."""
    body = "".join(lines)
    return body and HEADING + body
