"""Walking JSON of any size. The parser is ijson's; what would stop or swamp it is mended on the way in."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import ijson

from memory.transfer.readers.reading import Bad, Reading
from memory.transfer.readers.records import MB, Fault, Unreadable
from memory.transfer.readers.sources import Source

Event = tuple[str, Any]
OBJECT, ARRAY = "start_map", "start_array"

# What one value, such as a message, may take in memory. Text is reckoned at its widest.
_VALUE_BYTES = 48 * MB
_BYTES_AN_EVENT, _BYTES_A_CHARACTER = 120, 4
# An emoji is spelled with two escapes of six characters.
_LONGEST_SPELLING = 12

_ODD_ESCAPE = re.compile(r"\\u(?:0000|[dD][89abAB]\w\w(\\u[dD][c-fC-F]\w\w)?|[dD][c-fC-F]\w\w)")
_UNFINISHED_ESCAPE = re.compile(r"(?:\\u[dD][89abAB]\w\w)?(?:\\(?:u\w{0,3})?)?\Z")
_UNFINISHED_WORD = re.compile(r"[\w.+-]*\Z")
_ODD_NUMBER = re.compile(r"NaN|-?Infinity|[-\d][\d.eE+-]{60,}")


def _mended_escape(found: re.Match[str]) -> str:
    return found[0] if found[1] else "" if found[0] == r"\u0000" else r"\ufffd"


def _mended(chunks: Iterable[str], longest: int) -> Iterator[str]:
    """The same JSON without NULs, lone surrogates and impossible numbers, and with huge strings cut.

    The parser holds a whole string, and scans it again for each chunk. A string that is cut here ends in a
    NUL, which no other string has, and the ratio of its whole length to what is left of it.
    """
    held, inside, kept, cut = "", False, 0, 0
    for chunk in chain(chunks, [None]):
        # After this, every quotation mark opens or closes a string, and every backslash opens an escape.
        text = (held + (chunk or "")).replace("\\\\", r"\u005c").replace('\\"', r"\u0022")
        ends_inside = inside != text.count('"') % 2
        unfinished = (_UNFINISHED_ESCAPE if ends_inside else _UNFINISHED_WORD).search(text[-64:])
        held = unfinished[0] if unfinished and chunk is not None else ""
        parts = _ODD_ESCAPE.sub(_mended_escape, text[: len(text) - len(held)]).split('"')

        between = slice(int(inside), None, 2)
        structure, mends = _ODD_NUMBER.subn("null", '"'.join(parts[between]))
        if mends:
            parts[between] = structure.split('"')
        if inside and kept > longest:
            cut += len(parts[0])
            parts[0] = rf"\u0000{1 + cut / kept:f}" if len(parts) > 1 else ""
        if len(parts) > 1:
            kept = cut = 0
        inside = ends_inside
        kept += len(parts[-1]) if inside else 0
        yield '"'.join(parts)


def _events(chunks: Iterable[str]) -> Iterator[list[Event]]:
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    try:
        for chunk in filter(None, chunks):
            parser.send(chunk.encode())
            yield events
            events.clear()
        parser.close()
    except (ijson.JSONError, ArithmeticError, UnicodeDecodeError):
        # What came before the fault is good. The parser's own message quotes the file, so it is not kept.
        yield events
        raise _damaged() from None
    yield events


def _damaged() -> Unreadable:
    return Unreadable("damaged", "The JSON is damaged or cut short. Download or save the file again.")


class Cursor:
    """Each value is announced by its first event, and must then be built, skipped or walked."""

    def __init__(self, source: Source, reading: Reading) -> None:
        self._reading, self._limits = reading, reading.limits
        longest = _LONGEST_SPELLING * (self._limits.message_characters + 1)
        self._events = chain.from_iterable(_events(_mended(source.chunks(), longest)))

    def values(self) -> Iterator[Event]:
        """The elements of the array just opened, or at the top of the file, the values that follow."""
        for event in self._events:
            if event[0] == "end_array":
                return
            yield event

    def members(self) -> Iterator[tuple[str, Event]]:
        """Of the object just opened."""
        for kind, key in self._events:
            if kind == "end_map":
                return
            if (event := next(self._events, None)) is None:
                break
            yield key, event
        raise _damaged()

    def skip(self, event: Event) -> None:
        if event[0] in (OBJECT, ARRAY):
            self._leave(1)

    def build(self, event: Event) -> Any:
        """Raises `Bad` for a value too large to hold, and is past it by then."""
        kind, value = event
        if kind not in (OBJECT, ARRAY):
            return self._text(value) if kind == "string" else value
        inner: Any = {} if kind == OBJECT else []
        outer: list[Any] = []
        key, room, longest = None, _VALUE_BYTES, self._limits.message_characters
        for kind, value in self._events:
            if kind == "map_key":
                key = value
                room -= len(key) * _BYTES_A_CHARACTER
                continue
            if kind in ("end_map", "end_array"):
                if not outer:
                    return inner
                inner = outer.pop()
                continue
            parent = inner
            if kind == "string":
                room -= len(value) * _BYTES_A_CHARACTER if len(value) <= longest else 0
                value = self._text(value)  # noqa: PLW2901
            elif kind in (OBJECT, ARRAY):
                outer.append(inner)
                self._check_depth(len(outer) + 1)
                value = inner = {} if kind == OBJECT else []  # noqa: PLW2901
            if type(parent) is dict:
                parent[key] = value
            else:
                parent.append(value)
            if (room := room - _BYTES_AN_EVENT) < 0:
                self._leave(len(outer) + 1)
                raise Bad(Fault.TOO_LARGE, "One part of it is too large to read.")
        raise _damaged()

    def _text(self, text: str) -> object:
        if len(text) <= self._limits.message_characters:
            return text
        start, _, ratio = text.partition("\0")
        return self._reading.long(start, len(start) * float(ratio or 1))

    def _leave(self, depth: int) -> None:
        for kind, _ in self._events:
            if kind in (OBJECT, ARRAY):
                depth += 1
                self._check_depth(depth)
            elif kind in ("end_map", "end_array") and not (depth := depth - 1):
                return

    def _check_depth(self, depth: int) -> None:
        if depth > self._limits.json_depth:
            raise Unreadable("too_deep", f"The JSON is nested more than {self._limits.json_depth} deep.")
