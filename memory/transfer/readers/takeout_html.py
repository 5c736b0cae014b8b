"""Takeout's activity page: a cell for each record, with the prompt, its date and the answer as lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory.transfer.readers.dates import LONGEST_DATE
from memory.transfer.readers.gemini import CHAT_LINK, PRODUCT, Activity, text_of
from memory.transfer.readers.reading import Bad, Reading
from memory.transfer.readers.records import MB, Dropped, Fault, Format, Record, Skipped
from memory.transfer.readers.sources import Source
from memory.transfer.readers.trees import Content

# Text is escaped in the page, so nothing that a person typed can open a cell.
_CELL = '<div class="outer-cell'
_LONGEST_CELL = 2 * MB
_PART = re.compile(r'<div\s+class="(?:header|content)-cell[^<>]*>')
_BREAK = re.compile(r"<br\s*/?>")
_BLOCK = re.compile(r"<(?:p|h\d|ul|ol|pre|table|blockquote|hr|div)\b")
_LINK = re.compile(r"<(?:a|img|audio|video)\s")
_FILE_COUNT = re.compile(r"Attached \d+ files?\.|\d+ generated images?\.|Audio included\.")
_STAMP = re.compile(r".*\d{4}.*\d[:.]\d\d[:.]\d\d\s*[^\d\s.,].*")
_SOURCE_SPACE = re.compile(r"\n[ \t\n]*")


class _Cell(NamedTuple):
    place: str
    # Lines of markup before the date, and all the markup after it.
    before: list[str]
    date: str
    after: str
    chat_id: str | None


def has_gemini(source: Source) -> bool:
    return next(_cells(source), None) is not None


def read_page(source: Source, reading: Reading) -> Iterator[Record]:
    reading.dates.learn_order(
        ((cell.place, cell.date) for cell in _cells(source)), "Ask Takeout for JSON in place of HTML."
    )
    activity = Activity(reading)
    for cell in _cells(source):
        try:
            if not cell.date:
                raise Bad(Fault.BAD_DATE, "It has no date, so its prompt can't be told from the answer.")
            content = Content(reading)
            own = _own_lines(cell.before)
            content.drop(Dropped.ATTACHMENTS, [_line(line) for line in cell.before[own:]])
            content.drop(Dropped.ASSISTANT, _line(cell.after))
            title = "\n".join(map(_line, cell.before[:own]))
            yield from activity.add(title, reading.dates.read(cell.date), cell.chat_id, content)
        except Bad as bad:
            yield Skipped(format=Format.GEMINI, id="", place=cell.place, reason=bad.reason, detail=bad.detail)
    yield from activity.finish()


def _cells(source: Source) -> Iterator[_Cell]:
    pieces = source.pieces(_CELL, _LONGEST_CELL)
    next(pieces, None)
    for number, (markup, _) in enumerate(pieces, 1):
        _, header, body, *others = [*_PART.split(markup), "", ""]
        caption = next(filter(None, reversed(others)), "")
        # The caption's first line is a label, and its second the product.
        if not PRODUCT.search(text_of(header + "".join(_BREAK.split(caption, 2)[1:2]))):
            continue
        block = _BLOCK.search(body)
        end = block.start() if block else len(body)
        lines = _BREAK.split(body[:end])
        # The first such line: at worst a prompt is cut short, and an answer is never taken for one.
        at = next((n for n, line in enumerate(lines) if n and _is_date(line)), None)
        link = CHAT_LINK.search(caption)
        yield _Cell(
            place=f"record {number}",
            before=lines[:at],
            date=_line(lines[at]) if at else "",
            after="\n".join([*lines[at + 1 :], body[end:]]) if at else "",
            chat_id=link[1] if link else None,
        )


def _line(markup: str) -> str:
    return text_of(_SOURCE_SPACE.sub(" ", markup) if "\n" in markup else markup).strip()


def _is_date(markup: str) -> bool:
    text = _line(markup) if len(markup) < 10 * LONGEST_DATE else ""
    return len(text) <= LONGEST_DATE and bool(_STAMP.fullmatch(text))


def _own_lines(lines: list[str]) -> int:
    """How many lines the prompt has. After it come links to files, under a line that counts them."""
    for number, line in enumerate(lines[1:], 1):
        if _FILE_COUNT.fullmatch(line.strip()):
            return number
        if _LINK.search(line):
            counts = number > 1 and len(lines[number - 1]) < 60 and re.search(r"\d", lines[number - 1])
            return number - 1 if counts else number
    return len(lines)
