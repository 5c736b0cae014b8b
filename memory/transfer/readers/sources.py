"""One file of an upload as text, which can be read from its start any number of times."""

import codecs
import json
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from gzip import BadGzipFile
from io import IncrementalNewlineDecoder
from typing import IO
from zipfile import BadZipFile

from memory.transfer.readers.records import Unreadable

CHUNK = 1 << 16
# What zipfile and gzip raise for data that is cut short or altered.
UNPACKING_ERRORS = (BadZipFile, BadGzipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)
_SURROGATE = re.compile("[\ud800-\udfff]")


def damaged_archive() -> Unreadable:
    return Unreadable("damaged", "The archive is damaged or incomplete. Download it again.")


@dataclass(slots=True)
class Source:
    # For people. Empty when it is the upload itself.
    label: str
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    # How far the latest pass has come.
    position: int = 0

    def head(self, size: int = 512) -> bytes:
        try:
            with self.open() as file:
                return file.read(size)
        except UNPACKING_ERRORS:
            raise damaged_archive() from None

    def chunks(self) -> Iterator[str]:
        """With every kind of line end as a line feed, and without NULs and lone surrogates."""
        encoding = json.detect_encoding(self.head(4))
        decoder = IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("surrogatepass"), True)
        self.position = 0
        for data in self.blocks():
            self.position += len(data)
            try:
                text = decoder.decode(data, final=not data)
            except UnicodeDecodeError:
                raise Unreadable(
                    "encoding", "The file's text encoding is not UTF-8 or UTF-16. Save it as UTF-8."
                ) from None
            text = text.replace("\0", "")
            yield text if text.isascii() else _SURROGATE.sub("\ufffd", text)

    def pieces(self, separator: str, longest: int) -> Iterator[tuple[str, int]]:
        """The text between separators, each piece cut at `longest` and given with its whole length."""
        start, length, held = "", 0, ""
        for chunk in self.chunks():
            *whole, rest = (held + chunk).split(separator)
            for piece in whole:
                yield (start + piece)[:longest], length + len(piece)
                start, length = "", 0
            # A separator may lie across two chunks.
            safe = max(0, len(rest) - len(separator) + 1)
            start, length, held = start + rest[: min(safe, longest - len(start))], length + safe, rest[safe:]
        if length or held:
            yield (start + held)[:longest], length + len(held)

    def blocks(self) -> Iterator[bytes]:
        try:
            with self.open() as file:
                while data := file.read(CHUNK):
                    yield data
        except UNPACKING_ERRORS:
            raise damaged_archive() from None
        yield b""
