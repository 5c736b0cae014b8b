"""Sweeping files and logs, and what is packed inside them."""

import bz2
import gzip
import lzma
import os
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.core.files.storage import default_storage

from memory.lifecycle.canary.needles import Hit, Needles

FILES = "files"
CHUNK = 4 * 1024 * 1024
# Longer than any word, and than the encoded run around one in a line of a log.
OVERLAP = 64 * 1024
MAX_NESTING = 6

_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_CLOSED_TO_US = (b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a", b"\x04\x22\x4d\x18", b"PGDMP")
_UNREADABLE = (
    *(OSError, EOFError, RuntimeError, ValueError),
    *(zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile),
)


class FileSweep:
    """What it couldn't read goes in `unread`, so that nobody takes it for clean."""

    def __init__(self, needles: Needles) -> None:
        self.needles = needles
        self.unread: list[str] = []

    def folder(self, root: Path, *, skip: Collection[Path] = (), since: float = 0) -> Iterator[Hit]:
        """Names are relative to the root, whose own path is not something that the product stored."""
        if root.is_file():
            yield from self._file(root.name, partial(root.open, "rb"))
            return
        for folder, folders, names in os.walk(root, onerror=lambda error: self.unread.append(error.filename)):
            folders[:] = [name for name in folders if Path(folder, name) not in skip]
            for path in (Path(folder, name) for name in names):
                if _changed_since(path, since):
                    yield from self._file(str(path.relative_to(root)), partial(path.open, "rb"))

    def storage(self, paths: Iterable[str]) -> Iterator[Hit]:
        for path in paths:
            yield from self._file(path, partial(default_storage.open, path))

    def _file(self, place: str, opener: Callable[[], Any], depth: int = 0) -> Iterator[Hit]:
        words = self.needles.found_in(os.fsencode(place.rpartition(" > ")[2]))
        try:
            with opener() as file:
                while chunk := file.read(CHUNK):
                    words |= self.needles.found_in(chunk)
                    if len(chunk) == CHUNK:
                        file.seek(-OVERLAP, os.SEEK_CUR)
                for name, member in _members(file):
                    if depth >= MAX_NESTING:
                        raise ValueError
                    yield from self._file(f"{place} > {name}", partial(_seekable, member), depth + 1)
        except FileNotFoundError:
            pass  # Removed since it was listed.
        except _UNREADABLE:
            self.unread.append(place)
        if words:
            yield Hit(FILES, place, words)


def _changed_since(path: Path, since: float) -> bool:
    """False for sockets and pipes too, which would block."""
    try:
        return path.is_file() and path.stat().st_mtime >= since
    except FileNotFoundError:
        return False


def _members(file: IO[bytes]) -> Iterator[tuple[str, Any]]:
    file.seek(0)
    head = file.read(512)
    file.seek(0)
    if head.startswith(_CLOSED_TO_US):
        raise ValueError
    if unpack := next((opener for magic, opener in _COMPRESSED.items() if head.startswith(magic)), None):
        yield "unpacked", unpack(file)
    elif head[257:262] == b"ustar":
        with tarfile.open(fileobj=file, mode="r:") as tar:
            yield from ((entry.name, tar.extractfile(entry)) for entry in tar if entry.isfile())
    elif head.startswith(b"PK\x03\x04") or zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            yield from ((entry.filename, archive.open(entry)) for entry in archive.infolist())


def _seekable(member: IO[bytes]) -> IO[bytes]:
    copy = SpooledTemporaryFile(CHUNK)  # noqa: SIM115
    with member:
        shutil.copyfileobj(member, copy)
    copy.seek(0)
    return copy
