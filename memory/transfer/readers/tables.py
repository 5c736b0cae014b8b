"""A CSV with a memory in each row, ours included, and a list with one in each line."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from memory.transfer.readers.notes import dated_line, note, unmarked
from memory.transfer.readers.reading import Bad, Reading
from memory.transfer.readers.records import MB, Fault, Format, Origin, Record, Skipped, Unreadable
from memory.transfer.readers.rows import DATES, read_row
from memory.transfer.readers.sources import Source
from tenancy.spreadsheets import safe_cell

_DELIMITERS = ",;\t|"
_LINES_SEARCHED = 30
_LONGEST_ROW = MB
# Each value under the headings that may stand for it, the likeliest first, without case or punctuation.
_HEADINGS = {
    "text": ("text", "memory", "memorytext", "content", "memories", "fact", "facts", "note", "notes"),
    "id": ("id",),
    "user_id": ("userid",),
    "type": ("type", "kind"),
    "scope": ("scope", "project"),
    "pinned": ("pinned", "pin"),
    "status": ("status", "state"),
    "role": ("role", "sender"),
    "deleted": ("deleted", "isdeleted"),
    "deleted_at": ("deletedat",),
    "stated_at": ("statedat", "stated", "saidat"),
    "updated_at": ("updatedat", "updated", "modified"),
    "created_at": ("createdat", "created", "createdon", "datecreated", "createddate"),
    "date": ("date", "timestamp", "datetime", "when", "datum"),
    "expires_at": ("expiresat", "expires", "expiry", "expirationdate"),
}
_ADVICE = "Write the dates as YYYY-MM-DD."


class Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]
    columns: dict[str, int]

    @property
    def is_ours(self) -> bool:
        return {"text", "vouched", "stated_at"} <= set(self.cells)


def find_header(source: Source) -> Header | None:
    """None if the text is no table. Raises for a table that has no column of text."""
    start = islice(enumerate(source.pieces("\n", 4_000), 1), 1_000)
    filled = ((number, line) for number, (line, _) in start if line.strip(_DELIMITERS + ' "'))
    lines = list(islice(filled, _LINES_SEARCHED))
    for at, (number, line) in enumerate(lines):
        following = lines[at + 1][1] if at + 1 < len(lines) else ""
        headers = [_header(number, line, delimiter) for delimiter in _DELIMITERS]
        header = max(
            headers, key=lambda found: ("text" in found.columns, len(found.columns), len(found.cells))
        )
        if "text" not in header.columns:
            if len(header.columns) > 2 or len(header.columns) == len(header.cells) == 2:
                raise _no_text_column()
            continue
        # Below a header, "fact" is a memory's type.
        if at and header.cells[header.columns["text"]] == "fact":
            continue
        # A title may be the word "Memories", and a sentence may have "notes" between commas.
        is_as_wide = len(_cells(following, header.delimiter)) == len(header.cells)
        if len(header.columns) > 1 or (sum(map(bool, header.cells)) > 1 and is_as_wide):
            return header
    if lines and "text" in (header := _header(*lines[0], ",")).columns and len(header.cells) == 1:
        return header._replace(delimiter="\x1f")
    if _is_table([line for _, line in lines]):
        raise _no_text_column()
    return None


def _no_text_column() -> Unreadable:
    return Unreadable(
        "no_text_column",
        'This table has no column of memories. Give it a header row, and name that column "text".',
    )


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _header(number: int, line: str, delimiter: str) -> Header:
    cells = _cells(line, delimiter)
    names = [re.sub(r"[\W_]|\(.*", "", cell.lower()) for cell in cells]
    columns = {
        value: names.index(found)
        for value, headings in _HEADINGS.items()
        if (found := next((heading for heading in headings if heading in names), None))
    }
    return Header(number, delimiter, cells, columns)


def _is_table(lines: list[str]) -> bool:
    """Prose has a space after its commas, and not the same number of them in every line."""
    lines = [unmarked(line)[0] for line in lines[-5:]]
    for delimiter in ",;\t":
        widths = {len(_cells(line, delimiter)) for line in lines}
        is_tight = all(re.search(rf"{delimiter}(?! |\d{{3}}\b)", line) for line in lines)
        if len(lines) > 1 and len(widths) == 1 and widths != {1} and is_tight:
            return True
    return False


def read_table(source: Source, reading: Reading, header: Header) -> Iterator[Record]:
    dated = [header.columns[name] for name in DATES if name in header.columns]
    # This pass also finds a broken quote or encoding before anything is imported.
    reading.dates.learn_order(
        ((place, row[at]) for place, row in _rows(source, header) for at in dated if at < len(row)), _ADVICE
    )
    for place, row in _rows(source, header):
        values = {name: _unguarded(row[at]) for name, at in header.columns.items() if at < len(row)}
        try:
            if any(cell.strip() for cell in row[len(header.cells) :]):
                raise Bad(Fault.MALFORMED, "It has more cells than the header. Put its text in quotes.")
            yield read_row(reading, Format.CSV, values)
        except Bad as bad:
            yield Skipped(format=Format.CSV, id="", place=place, reason=bad.reason, detail=bad.detail)


def _unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it as a formula."""
    return cell[1:] if safe_cell(cell[1:]) == cell else cell


def _rows(source: Source, header: Header) -> Iterator[tuple[str, list[str]]]:
    size, number = 0, header.line + 1

    def lines() -> Iterator[str]:
        nonlocal size
        for line, length in islice(source.pieces("\n", _LONGEST_ROW), header.line, None):
            if (size := size + length + 1) > _LONGEST_ROW:
                raise csv.Error
            yield line + "\n"

    rows = csv.reader(lines(), delimiter=header.delimiter, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            if any(cell.strip() for cell in row) and row not in (header.cells, ["```"]):
                yield f"line {number}", row
            size, number = 0, header.line + rows.line_num + 1
    except csv.Error:
        raise Unreadable(
            "damaged", f"The row at line {number} has an unmatched quotation mark, or is far too long."
        ) from None


def read_list(source: Source, reading: Reading) -> Iterator[Record]:
    longest = reading.limits.message_characters
    numbered = enumerate(source.pieces("\n", longest), 1)
    reading.dates.learn_order(((f"line {n}", unmarked(line)[1]) for n, (line, _) in numbered), _ADVICE)
    for number, (line, length) in enumerate(source.pieces("\n", longest), 1):
        if length > longest:
            place, detail = f"line {number}", "It is too long for a memory."
            yield Skipped(format=Format.LIST, id="", place=place, reason=Fault.TOO_LARGE, detail=detail)
            continue
        text, stated_at = dated_line(reading, line)
        if text:
            yield note(reading, Format.LIST, Origin.LINE, text, stated_at=stated_at)
