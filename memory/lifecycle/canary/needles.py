"""Finding words in bytes, whatever their case and however they were encoded on the way."""

import base64
import json
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote

MAX_DEPTH = 3
MAX_INFLATED = 16 * 1024 * 1024
_BASE64 = re.compile(rb"[A-Za-z0-9+/_-]{8,}")
_HEX = re.compile(rb"\\x((?:[0-9a-f]{2}){3,})")
_ID = re.compile(rb"[0-9a-f-]+|[a-z_/-]+")
_URL_SAFE = bytes.maketrans(b"-_", b"+/")


class Hit(NamedTuple):
    # A table's name, or one of `pg_stats`, `Redis` and `files`.
    store: str
    # The column, key or path.
    place: str
    words: frozenset[str]


class Needles:
    """All matching happens in this process. A word sent to a server could end up in that server's log."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = tuple(words)
        self._forms = {word: _forms_of(word) for word in self.words}

    def found_in(self, data: bytes, depth: int = 0) -> frozenset[str]:
        views = [data.lower()]
        if not data.isascii() and not all(word.isascii() for word in self.words):
            views.append(_folded(data.decode(errors="ignore")).encode())
        found = {
            word
            for word, forms in self._forms.items()
            if any(form in view for form in forms for view in views)
        }
        if depth < MAX_DEPTH and len(found) < len(self.words) and (inner := b"\n".join(_unwrapped(data))):
            found |= self.found_in(inner, depth + 1)
        return frozenset(found)

    def hidden_in(self, place: str) -> str:
        """A key or a path can hold the word, and the report may be written to a log."""
        for word in self.words:
            place = re.sub(re.escape(word), "[the word]", place, flags=re.IGNORECASE)
        return place if place.isprintable() else ascii(place)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _forms_of(word: str) -> set[bytes]:
    forms = set()
    for spelling in {word, word.lower(), word.upper(), word.title(), _folded(word)}:
        escaped = (
            json.dumps(spelling)[1:-1],
            json.dumps(spelling, ensure_ascii=False)[1:-1],
            quote(spelling),
        )
        forms |= {text.encode().lower() for text in (spelling, *escaped)}
        forms |= {spelling.encode(wide).lower() for wide in ("utf-16-le", "utf-16-be")}
    return forms


def _unwrapped(data: bytes) -> Iterator[bytes]:
    """Celery wraps a message's body in base64, and Django compresses a session before it does the same."""
    yield from _inflated(data)
    for digits in _HEX.findall(data):
        yield bytes.fromhex(digits.decode())
    for run in set(_BASE64.findall(data)):
        if not _ID.fullmatch(run):
            whole = run[:-1] if len(run) % 4 == 1 else run
            decoded = base64.b64decode(whole.translate(_URL_SAFE) + b"==")
            yield decoded
            yield from _inflated(decoded)


def _inflated(data: bytes) -> Iterator[bytes]:
    if data.startswith((b"\x78", b"\x1f\x8b")):
        with suppress(zlib.error):
            # 32 more window bits: a zlib or a gzip header.
            yield zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, MAX_INFLATED)
