"""The backup file: a zip with each table in PostgreSQL's COPY text format, and a manifest with checksums.

It holds rows and no SQL. The schema comes from the migrations that the manifest names.
"""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any
from uuid import UUID
from zipfile import BadZipFile, ZipFile

from django.core.management import CommandError

from tenancy.secret_keys import digests

FORMAT, VERSION = "memsteward-backup", 1
MANIFEST = "manifest.json"
MAX_MANIFEST_BYTES = 10_000_000
CHUNK = 1 << 20
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, LookupError, TypeError)


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    rows: int
    sha256: str


@dataclass(frozen=True)
class Manifest:
    installation: UUID
    created_at: datetime
    # Tells whether a restore runs under the same secret key, and nothing else about it.
    key_check: str
    migrations: list[tuple[str, str]]
    tables: list[Table]
    sequences: dict[str, int]


def key_checks() -> list[str]:
    """Of the secret key in use, then of the old ones."""
    return [digest.hex()[:16] for digest in digests("backup", "key check")]


def write_table(archive: ZipFile, name: str, columns: list[str], lines: Iterable[Any]) -> Table:
    digest, rows = hashlib.sha256(), 0
    with archive.open(_member(name), "w", force_zip64=True) as member:
        for line in lines:
            member.write(line)
            digest.update(line)
            rows += 1
    return Table(name, columns, rows, digest.hexdigest())


def write_manifest(archive: ZipFile, manifest: Manifest) -> None:
    content = {"format": FORMAT, "version": VERSION, **asdict(manifest)}
    archive.writestr(MANIFEST, json.dumps(content, default=str, indent=1))


def read_table(archive: ZipFile, table: Table) -> Iterator[bytes]:
    with archive.open(_member(table.name)) as member:
        while chunk := member.read(CHUNK):
            yield chunk


def read_rows(archive: ZipFile, manifest: Manifest, name: str) -> Iterator[dict[str, str]]:
    """Values stay as COPY wrote them."""
    for table in manifest.tables:
        if table.name == name:
            with archive.open(_member(name)) as member:
                for line in member:
                    yield dict(zip(table.columns, line.decode().rstrip("\n").split("\t"), strict=True))


def open_checked(path: Path) -> tuple[ZipFile, Manifest]:
    """Read all of it once, so that damage is found before anything is touched."""
    try:
        if not path.is_file():
            raise CommandError(f"There is no file {path}.")
        archive = ZipFile(path)
        manifest = _read_manifest(archive)
        for table in manifest.tables:
            digest = hashlib.sha256()
            for chunk in read_table(archive, table):
                digest.update(chunk)
            if digest.hexdigest() != table.sha256:
                raise CommandError(f"{path} is damaged: the checksum of {table.name} is wrong.")
    except PermissionError as error:
        raise CommandError(f"Can't read {path}: {error.strerror}.") from None
    except (*_DAMAGE, AttributeError):
        raise CommandError(f"{path} is not a Memsteward backup, or is cut off or damaged.") from None
    return archive, manifest


def _read_manifest(archive: ZipFile) -> Manifest:
    with archive.open(MANIFEST) as member:
        content = json.loads(member.read(MAX_MANIFEST_BYTES))
    if content["format"] != FORMAT:
        raise ValueError
    if content["version"] != VERSION:
        raise CommandError("This backup has a newer format. Restore it with the version that made it.")
    return Manifest(
        UUID(content["installation"]),
        datetime.fromisoformat(content["created_at"]).astimezone(),
        str(content["key_check"]),
        [(str(app), str(name)) for app, name in content["migrations"]],
        [Table(**table) for table in content["tables"]],
        {name: int(value) for name, value in content["sequences"].items()},
    )


def _member(table: str) -> str:
    return f"tables/{table}.copy"
