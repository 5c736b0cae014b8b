"""Making notes out of prose: a vendor's memory, custom instructions, a pasted list."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from memory.language.folding import CAPITAL
from memory.transfer.readers.reading import Reading, digest
from memory.transfer.readers.records import Format, Note, Origin

# A paragraph longer than this holds several facts, and is offered a sentence at a time.
_PARAGRAPH_CHARACTERS = 300

_MARKER = re.compile(r"(?:[-*+•–▪◦]|\d{1,4}[.)])\s+(?:\[[ xX]\]\s+)?")
_DATED = re.compile(r"\[([^\[\]]{4,40})\]\s*[-–—.:]?\s*")
_LAYOUT = re.compile(r"#{1,6}\s.*|\*\*[^*]+\*\*:?|\*[^*]+\*|```\w*|[-*_=•\s]*")
_SENTENCE_END = re.compile(rf"(?<=[a-z\d)]{{3}}[.!?])\s+(?={CAPITAL})|(?<=。)")


def note(
    reading: Reading, format: Format, origin: Origin, text: str, note_id: str | None = None, **rest: Any
) -> Note:
    text = unicodedata.normalize("NFC", text.replace("\xa0", " "))
    note_id = note_id or digest(text, rest.get("scope"))
    return Note(format=format, id=note_id, text=text, origin=origin, counted=reading.tokens(text), **rest)


def unmarked(line: str) -> tuple[str, str, str]:
    """A line without its bullet or number; what it has in leading brackets, if anything; and the rest.

    All are empty for a heading or a rule.
    """
    line = line.strip()
    if _LAYOUT.fullmatch(line):
        return "", "", ""
    if marker := _MARKER.match(line):
        line = line[marker.end() :]
    dated = _DATED.match(line)
    return (line, dated[1], line[dated.end() :]) if dated else (line, "", line)


def dated_line(reading: Reading, line: str) -> tuple[str, datetime | None]:
    whole, bracketed, rest = unmarked(line)
    stated_at = reading.dates.read(bracketed) if bracketed else None
    return rest if stated_at or bracketed.lower() == "unknown" else whole, stated_at


def notes_in(
    reading: Reading, format: Format, origin: Origin, prose: str, stated_at: datetime | None, **rest: Any
) -> Iterator[Note]:
    for line in prose.splitlines():
        text, dated = dated_line(reading, line)
        for part in _SENTENCE_END.split(text) if len(text) > _PARAGRAPH_CHARACTERS else [text]:
            if part.strip():
                yield note(reading, format, origin, part.strip(), stated_at=dated or stated_at, **rest)
