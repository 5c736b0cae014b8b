"""Writing the zip. Nothing is kept in memory for a record once it is written."""

import hashlib
import pickle
import shutil
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedIOBase
from tempfile import TemporaryFile
from typing import IO, Any, cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import orjson
from django.utils import timezone

from memory.case_exports.loadfiles import csv_line, dat_line
from memory.lifecycle.case_records import Record

DAT, CSV, MANIFEST = "DATA/records.dat", "DATA/records.csv", "manifest.json"
COLUMNS = (
    *("DOCID", "CUSTODIAN", "CUSTODIAN_ID", "MEMORY_ID", "VERSION", "STATE", "TYPE", "SCOPE", "WRITTEN_AT"),
    *("TEXT", "QUOTES", "NATIVE_PATH", "TEXT_PATH", "NATIVE_SHA256"),
)
FILES_A_FOLDER = 1_000


def digest_of(file: IO[bytes]) -> str:
    file.seek(0)
    return hashlib.file_digest(cast("BufferedIOBase", file), "sha256").hexdigest()


class _Directory:
    """Stands in for the list in which `zipfile` keeps every entry until it writes the zip's directory."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool, self._count = spool, 0

    def append(self, entry: ZipInfo) -> None:
        pickle.dump(entry, self._spool)
        self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[ZipInfo]:
        self._spool.seek(0)
        # The spool has no name, and holds only what `append` wrote.
        return (pickle.load(self._spool) for _ in range(self._count))  # noqa: S301


class Archive:
    def __init__(self, zipped: ZipFile, dat: IO[bytes], csv: IO[bytes], digests: IO[bytes]) -> None:
        self._zip, self._dat, self._csv, self._digests = zipped, dat, csv, digests
        self._made_at = timezone.now().timetuple()[:6]
        self.records = 0
        dat.write(BOM_UTF8 + dat_line(COLUMNS))
        csv.write(BOM_UTF8 + csv_line(COLUMNS))

    def add(self, record: Record, *, custodian_id: str, custodian: str | None) -> None:
        name = f"MEM{self.records + 1:08}"
        place = f"{self.records // FILES_A_FOLDER + 1:04}/{name}"
        self.records += 1
        native = {
            "docid": name,
            "custodian": custodian,
            "custodian_id": custodian_id,
            "memory_id": record.memory,
            "version": record.version,
            "state": record.state,
            "type": record.type,
            "scope": record.scope,
            "written_at": record.written_at.isoformat().replace("+00:00", "Z"),
            "text": record.text,
            "quotes": record.quotes,
        }
        paths = f"NATIVES/{place}.json", f"TEXT/{place}.txt"
        digest = self._put(paths[0], orjson.dumps(native | {"metadata": record.metadata}))
        self._put(paths[1], record.text.encode())
        flat = native | {"quotes": "\n".join(record.quotes)}
        row = [*("" if value is None else str(value) for value in flat.values()), *paths, digest]
        self._dat.write(dat_line(row))
        self._csv.write(csv_line(row))

    def finish(self, manifest: dict[str, Any]) -> None:
        """The manifest gets `files`: every other file, with its SHA-256."""
        for path, spool in ((DAT, self._dat), (CSV, self._csv)):
            size = spool.tell()
            self._note(path, digest_of(spool), size)
            self._copy(path, b"", spool, b"")
        head = orjson.dumps(manifest, option=orjson.OPT_INDENT_2 | orjson.OPT_UTC_Z).removesuffix(b"\n}")
        self._copy(MANIFEST, head + b',\n  "files": [', self._digests, b"\n  ]\n}\n")

    def _entry(self, path: str) -> ZipInfo:
        # It only serves look-ups by name, and would grow with every file.
        self._zip.NameToInfo.clear()
        entry = ZipInfo(path, self._made_at)
        entry.compress_type = ZIP_DEFLATED
        return entry

    def _put(self, path: str, content: bytes) -> str:
        self._zip.writestr(self._entry(path), content)
        digest = hashlib.sha256(content).hexdigest()
        self._note(path, digest, len(content))
        return digest

    def _note(self, path: str, digest: str, size: int) -> None:
        line = orjson.dumps({"path": path, "sha256": digest, "bytes": size})
        self._digests.write((b",\n    " if self._digests.tell() else b"\n    ") + line)

    def _copy(self, path: str, head: bytes, spool: IO[bytes], tail: bytes) -> None:
        entry = self._entry(path)
        # By this, `zipfile` knows beforehand whether the entry needs ZIP64.
        entry.file_size = len(head) + spool.seek(0, 2) + len(tail)
        spool.seek(0)
        with self._zip.open(entry, "w") as target:
            target.write(head)
            shutil.copyfileobj(spool, target)
            target.write(tail)


@contextmanager
def writing_archive(target: IO[bytes]) -> Iterator[Archive]:
    with ExitStack() as stack:
        directory, dat, csv, digests = (stack.enter_context(TemporaryFile()) for _ in range(4))
        zipped = stack.enter_context(ZipFile(target, "w"))
        zipped.filelist = _Directory(directory)  # type: ignore[assignment]
        yield Archive(zipped, dat, csv, digests)
