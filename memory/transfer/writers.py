"""A person's export as JSON, as a zip of CSV files, or as Markdown. Each is written row by row."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import orjson
from django.utils import timezone

from memory.models import Export
from memory.transfer.readers.own import FORMAT, MARKDOWN_TITLE, VERSION
from tenancy.spreadsheets import safe_cell

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#!$@]|(?<=:)/|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= )")
_BREAK = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")


class Section(NamedTuple):
    name: str
    label: str
    columns: Sequence[str]
    # Each call starts again from the first.
    rows: Callable[[], Iterable[Mapping[str, Any]]]


def _json(sections: Sequence[Section], file: IO[bytes]) -> None:
    file.write(orjson.dumps({"format": FORMAT, "version": VERSION, "exported_at": timezone.now()})[:-1])
    for section in sections:
        file.write(f',\n"{section.name}":['.encode())
        for number, row in enumerate(section.rows()):
            file.write((b",\n" if number else b"\n") + orjson.dumps(row))
        file.write(b"]")
    file.write(b"}\n")


def _plain(value: Any) -> str:
    if isinstance(value, bool | list | dict):
        return orjson.dumps(value).decode()
    return "" if value is None else value.isoformat() if isinstance(value, datetime) else str(value)


def _csv(sections: Sequence[Section], file: IO[bytes]) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for section in sections:
            member = archive.open(f"{section.name}.csv", "w", force_zip64=True)
            # Without the byte-order mark Excel reads UTF-8 as a local code page.
            with io.TextIOWrapper(member, "utf-8-sig", newline="") as text:
                table = csv.writer(text)
                # An import takes any column called "text" for memories, and an old version is none.
                heading = {} if section.name == "memories" else {"text": "wording"}
                table.writerow(heading.get(name, name) for name in section.columns)
                for row in section.rows():
                    table.writerow([safe_cell(_plain(row[name])) for name in section.columns])


def _inline(value: Any) -> str:
    """As text on one line: nothing in it can become a link, an image, HTML or the end of a cell."""
    text = f"{value:%Y-%m-%d %H:%M:%S}" if isinstance(value, datetime) else _plain(value)
    return "<br>".join(_MARKUP.sub(r"\\\g<0>", line.strip()) for line in _BREAK.split(text))


def _in_use(memories: Section) -> Iterator[str]:
    now = timezone.now()
    for row in memories.rows():
        if row["state"] == "active" and not (row["expires_at"] and row["expires_at"] <= now):
            notes = [f"{row['stated_at']:%Y-%m-%d}", row["category"]]
            notes += [f"project {_inline(row['scope'])}"] if row["scope"] else []
            notes += ["pinned"] if row["pinned"] else []
            yield f"- {_inline(row['text'])} *({', '.join(notes)})*"


def _table(section: Section) -> Iterator[str]:
    for number, row in enumerate(section.rows()):
        if not number:
            yield f"\n## {section.label}\n"
            yield f"| {' | '.join(name.replace('_', ' ') for name in section.columns)} |"
            yield "|---" * len(section.columns) + "|"
        yield f"| {' | '.join(_inline(row[name]) for name in section.columns)} |"


def _markdown(sections: Sequence[Section], file: IO[bytes]) -> None:
    def lines() -> Iterator[str]:
        yield f"{MARKDOWN_TITLE}\n\nMade on {timezone.now():%Y-%m-%d}. Times are in UTC."
        yield "\n## Memories in use\n"
        yield from _in_use(next(each for each in sections if each.name == "memories"))
        for section in sections:
            yield from _table(section)

    file.writelines(f"{line}\n".encode() for line in lines())


WRITERS: dict[str, Callable[[Sequence[Section], IO[bytes]], None]] = {
    Export.Format.JSON: _json,
    Export.Format.CSV: _csv,
    Export.Format.MARKDOWN: _markdown,
}
