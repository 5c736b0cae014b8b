"""Telling what one file is from its content."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from memory.transfer.readers import claude, items, mem0, own, tables, takeout_html
from memory.transfer.readers.reading import Reading
from memory.transfer.readers.records import Format, Record, Unreadable
from memory.transfer.readers.sources import Source

_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF8": "an image",
    b"{\\rtf": "a rich-text document. Save it as plain text",
    b"\xd0\xcf\x11\xe0": "an Office document. Save it as CSV or plain text",
    b"Rar!": "a RAR archive. Pack it as a zip",
    b"7z\xbc\xaf": "a 7z archive. Pack it as a zip",
}
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_MARKUP = re.compile(r"<(?:[!?]|(?:html|head|body|div|meta)\b)", re.IGNORECASE)
# Not JSON: a pasted list whose first line begins with a date or a tick in brackets.
_BRACKETED_LINE = re.compile(r'\[[^\[\]{}"\n]{1,40}\][^\n{\[]*\w')
_JSON_LINE = re.compile(r'^[ \t\[{]*"[^"\n]{1,60}" ?:', re.MULTILINE)


class Plan(NamedTuple):
    source: Source
    format: Format
    read: Callable[[], Iterator[Record]]
    # Claude's projects are read first, since they name the scopes that its memory refers to.
    comes_first: bool = False
    # Of files of memories in one archive only the highest in rank are read: our JSON, else our table of
    # memories. The rest of such an export says the same again, or holds no memories.
    rank: int = 0


def detect(source: Source, reading: Reading) -> Plan:
    """Raises `Unreadable` with what the file is instead."""
    _refuse_binary(source.head())
    start = next(filter(None, (chunk.lstrip("\ufeff \t\n") for chunk in islice(source.chunks(), 64))), "")
    if not start:
        raise Unreadable("empty", "The file is empty.")
    if start[0] in "{[" and not _BRACKETED_LINE.match(start):
        return _json(source, reading)
    if _MARKUP.match(start):
        return _page(source, reading, start)
    if mem0.MARKDOWN.match(start):
        return Plan(source, Format.MEM0, partial(mem0.read_markdown, source, reading))
    if start.startswith(own.MARKDOWN_TITLE):
        raise Unreadable(
            "unknown_format", "Memsteward's Markdown export is for reading. Import its JSON or CSV."
        )
    # Read as a list, it would pass on every line, the assistant's too.
    if _JSON_LINE.search(start):
        raise Unreadable(
            "damaged", "This looks like JSON with other text before it. Remove that text, or any code fence."
        )
    if header := tables.find_header(source):
        return Plan(
            source, Format.CSV, partial(tables.read_table, source, reading, header), rank=int(header.is_ours)
        )
    return Plan(source, Format.LIST, partial(tables.read_list, source, reading))


def _refuse_binary(head: bytes) -> None:
    what = next((name for signature, name in _SIGNATURES.items() if head.startswith(signature)), None)
    if head[257:263] in (b"ustar\0", b"ustar "):
        what = "a tar archive. Ask for a zip, or unpack it and import the file inside"
    is_wide = head.startswith((b"\xff\xfe", b"\xfe\xff")) or 0 in head[:2]
    if not what and not is_wide and len(_CONTROL.findall(head)) > 2:
        what = "not text, and not a zip"
    if what:
        raise Unreadable("unknown_format", f"This file can't be imported: it is {what}.")


def _json(source: Source, reading: Reading) -> Plan:
    if own.is_own(source, reading):
        return Plan(source, Format.MEMSTEWARD, partial(own.read_own, source, reading), rank=2)
    kind, found = items.first_known(source, reading)
    if kind == items.Kind.MANIFEST:
        raise claude.manifest()
    return Plan(source, found, partial(items.read_items, source, reading, found), kind == items.Kind.PROJECT)


def _page(source: Source, reading: Reading, start: str) -> Plan:
    if takeout_html.has_gemini(source):
        return Plan(source, Format.GEMINI, partial(takeout_html.read_page, source, reading))
    if "mdl-" in start or "Takeout" in start:
        raise items.no_gemini()
    raise Unreadable(
        "unknown_format",
        "This web page is not Takeout's record of Gemini. If it is ChatGPT's chat.html, import the whole zip "
        "or conversations.json.",
    )
