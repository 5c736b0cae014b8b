"""One row of fields as a line of a Concordance DAT file, or of a CSV file."""

import csv
import io
import re
from collections.abc import Iterable

from tenancy.spreadsheets import safe_cell

SEPARATOR, QUOTE, NEWLINE = "\x14", "\xfe", "\xae"
# The format has no escape of its own. Besides its marks, this takes whatever else a reader might break a
# line at, and a backslash that would otherwise read as the start of an escape.
_UNSAFE = re.compile(rf"[\x00-\x08\x0b-\x1f\x85\u2028\u2029{QUOTE}{NEWLINE}]|\\(?=u[0-9a-fA-F]{{4}})")


def _dat_field(text: str) -> str:
    escaped = _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    return QUOTE + escaped.replace("\n", NEWLINE) + QUOTE


def dat_line(fields: Iterable[str]) -> bytes:
    return f"{SEPARATOR.join(map(_dat_field, fields))}\r\n".encode()


def csv_line(fields: Iterable[str]) -> bytes:
    line = io.StringIO()
    # All quoted, so that a spreadsheet that splits at semicolons can't find a formula inside a cell.
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(safe_cell, fields))
    return line.getvalue().encode()
