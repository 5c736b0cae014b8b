"""The ledger's files: INSTALLATION/DAY/TIME-ID.json, each written once. No storage is asked to append.

Beside them lie the spare keys, as INSTALLATION/keys/PRINCIPAL-LIFE.key, and the newest checkpoint of each
audit log, as seals/ORGANISATION/NUMBER.json. The database names the installation, so whoever can write to
it could hide a checkpoint that was filed under that name.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from uuid import UUID, uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, Storage, default_storage

from ledger.models import Entry

FOLDER = "ledger"
FORMAT = 1
MARKER = "begun.json"
SPARES = "keys"
SEALS = "seals"
_INSTALLATION = re.compile(r"[0-9a-f]{32}")
_DAY = re.compile(r"[0-9]{8}")
_FILE = re.compile(r"[0-9]{12}-[0-9a-f]{32}\.json")
_SEAL = re.compile(r"([0-9]+)\.json")
_SPARE = re.compile(r"([0-9a-f]{32})-([0-9]+)\.key")


class Unreadable(Exception):
    """A file is damaged, or comes from a later version."""


def new_batch(now: datetime) -> str:
    return f"{now:%Y%m%d/%H%M%S%f}-{uuid4().hex}.json"


@dataclass(frozen=True)
class Ledger:
    installation: UUID
    storage: Storage = default_storage
    folder: str = FOLDER

    @property
    def place(self) -> str:
        """For messages to the operator."""
        if isinstance(self.storage, FileSystemStorage):
            return self.storage.path(self.folder)
        return f"the folder {self.folder}/ of the file storage"

    def exists(self) -> bool:
        return self.storage.exists(self._name(MARKER))

    def begin(self) -> None:
        """The marker tells an empty ledger from a missing one."""
        self._put(MARKER, json.dumps({"format": FORMAT}).encode())

    def others(self) -> list[str]:
        folders = filter(_INSTALLATION.fullmatch, self._list(self.folder)[0])
        return sorted(set(folders) - {self.installation.hex})

    def batches(self) -> list[str]:
        """Oldest first."""
        return [batch for day in self._days() for batch in self._batches_of(day)]

    def latest_batches(self) -> list[str]:
        """Those of the last day that has any."""
        return next(filter(None, map(self._batches_of, reversed(self._days()))), [])

    def write(self, batch: str, entries: Iterable[Entry]) -> None:
        rows = [
            {
                "id": entry.id.hex,
                "kind": entry.kind,
                "at": entry.at.isoformat(),
                "organisation": entry.organisation_id.hex,
                "principal": entry.principal_id and entry.principal_id.hex,
                "subject": entry.subject_id and entry.subject_id.hex,
                "facts": entry.facts,
            }
            for entry in entries
        ]
        self._put(batch, json.dumps({"format": FORMAT, "entries": rows, "sha256": _checksum(rows)}).encode())

    def read(self, batch: str) -> list[Entry]:
        try:
            with self.storage.open(self._name(batch)) as file:
                content = json.load(file)
            if content["format"] != FORMAT or content["sha256"] != _checksum(content["entries"]):
                raise Unreadable(batch)
            return [
                Entry(
                    id=UUID(row["id"]),
                    batch=batch,
                    kind=row["kind"],
                    at=datetime.fromisoformat(row["at"]),
                    organisation_id=UUID(row["organisation"]),
                    principal_id=row["principal"] and UUID(row["principal"]),
                    subject_id=row["subject"] and UUID(row["subject"]),
                    facts=row["facts"],
                    written=True,
                )
                for row in content["entries"]
            ]
        except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
            raise Unreadable(batch) from error

    def set_aside(self, batch: str) -> None:
        """Keep a damaged file for the operator, under a name that no replay reads."""
        with self.storage.open(self._name(batch)) as file:
            self._put(f"{batch}.damaged", file.read())
        self.storage.delete(self._name(batch))

    def spares(self) -> list[tuple[UUID, int]]:
        names = map(_SPARE.fullmatch, self._list(self._name(SPARES))[1])
        return [(UUID(name[1]), int(name[2])) for name in names if name]

    def read_spare(self, principal_id: UUID, life: int) -> bytes | None:
        name = self._name(_spare(principal_id, life))
        if not self.storage.exists(name):
            return None
        with self.storage.open(name) as file:
            return bytes(file.read())

    def write_spare(self, principal_id: UUID, life: int, sealed: bytes) -> None:
        self.remove_spare(principal_id, life)
        self._put(_spare(principal_id, life), sealed)

    def remove_spare(self, principal_id: UUID, life: int) -> None:
        self.storage.delete(self._name(_spare(principal_id, life)))

    def sealed_organisations(self) -> list[UUID]:
        folders = self._list(f"{self.folder}/{SEALS}")[0]
        return [UUID(name) for name in folders if _INSTALLATION.fullmatch(name)]

    def seals(self, organisation_id: UUID) -> list[int]:
        """Oldest first."""
        names = map(_SEAL.fullmatch, self._list(f"{self.folder}/{SEALS}/{organisation_id.hex}")[1])
        return sorted(int(name[1]) for name in names if name)

    def read_seal(self, organisation_id: UUID, number: int) -> bytes:
        with self.storage.open(self._seal(organisation_id, number)) as file:
            return bytes(file.read())

    def write_seal(self, organisation_id: UUID, number: int, content: bytes) -> None:
        """Each commits to all before it, so only the newest is kept."""
        self._store(self._seal(organisation_id, number), content)
        for older in self.seals(organisation_id):
            if older < number:
                self.storage.delete(self._seal(organisation_id, older))

    def probe(self) -> None:
        """Raise whatever the storage raises if it takes no file."""
        self.storage.delete(self.storage.save(self._name(f"probe-{uuid4().hex}"), ContentFile(b"probe")))

    def _days(self) -> list[str]:
        return sorted(filter(_DAY.fullmatch, self._list(self._name(""))[0]))

    def _batches_of(self, day: str) -> list[str]:
        return sorted(f"{day}/{name}" for name in filter(_FILE.fullmatch, self._list(self._name(day))[1]))

    def _name(self, name: str) -> str:
        return f"{self.folder}/{self.installation.hex}/{name}".rstrip("/")

    def _seal(self, organisation_id: UUID, number: int) -> str:
        return f"{self.folder}/{SEALS}/{organisation_id.hex}/{number}.json"

    def _list(self, folder: str) -> tuple[list[str], list[str]]:
        try:
            return self.storage.listdir(folder)
        except (FileNotFoundError, NotADirectoryError):
            return [], []

    def _put(self, name: str, content: bytes) -> None:
        self._store(self._name(name), content)

    def _store(self, name: str, content: bytes) -> None:
        if not isinstance(self.storage, FileSystemStorage):
            # An object store takes a file whole or not at all.
            if not self.storage.exists(name):
                self.storage.save(name, ContentFile(content))
            return
        # Django writes in place and never syncs, so a power cut could leave half a file, or none.
        draft = Path(self.storage.path(self.storage.save(f"{name}.{uuid4().hex}.part", ContentFile(content))))
        _sync(draft)
        final = draft.replace(self.storage.path(name))
        for folder in final.parents[: name.count("/") + 1]:
            _sync(folder)


def _spare(principal_id: UUID, life: int) -> str:
    return f"{SPARES}/{principal_id.hex}-{life}.key"


def _checksum(rows: object) -> str:
    return hashlib.sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest()


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
