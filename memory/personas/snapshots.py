"""The sharing boundary: chosen files as they stood at one time. A preview shows all of it."""

import hashlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import orjson
from django.conf import settings
from django.db.models import Count, Q
from django.utils import timezone

from accounts.callers import Caller, Right
from accounts.principals import changing
from audit import log as audit
from memory.models import Persona, Trace
from memory.personas.events import PersonaEvent
from memory.personas.files import File, file_of, require_persona, set_aside, visible_files
from memory.personas.front_matter import parse
from memory.personas.history import checkpoints_of, file_versions
from memory.personas.paths import SUFFIX, clean_folder
from policies.policy import policy_of
from tenancy.errors import Invalid, Stale
from tenancy.scope import owner_scope

FORMAT, FORMAT_VERSION = "memsteward-persona-snapshot", 1
MANIFEST, FILE_NAME = "manifest.json", "snapshot.zip"
# What a file gets if it has no front matter of its own. An import takes it off again.
STOCK_HEADER = "---\npinned: false\n---\n"
_REGULAR_FILE, _UNIX = 0o100644 << 16, 3


@dataclass(frozen=True, slots=True)
class Selection:
    # Files and folders. "/" is the whole tree.
    paths: Sequence[str]
    as_of: datetime | None = None
    # A checkpoint's name or id.
    checkpoint: str | None = None
    facets: Collection[str] = ()
    # Usage is counted up to here, so that a busy bot doesn't outdate every preview.
    previewed_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Snapshot:
    files: list[File]
    # Everything that leaves, by its name in the zip.
    contents: dict[str, str]
    # Paths that named nothing at that time. They are told to the manager, and never put in the manifest.
    unmatched: list[str]
    previewed_at: datetime

    @property
    def digest(self) -> str:
        return hashlib.sha256(orjson.dumps(self.contents)).hexdigest()

    def zipped(self) -> bytes:
        """With no clock in it, so that one selection gives the same bytes each time."""
        buffer = BytesIO()
        with ZipFile(buffer, "w") as archive:
            for name, text in self.contents.items():
                entry = ZipInfo(name)
                entry.external_attr, entry.create_system = _REGULAR_FILE, _UNIX
                archive.writestr(entry, text, ZIP_DEFLATED)
        return buffer.getvalue()


def _profile(caller: Caller, until: datetime) -> dict[str, Any]:
    persona = Persona.objects.select_related("principal").get(pk=caller.principal_id)
    return {"name": persona.name, "created_at": persona.principal.created_at}


def _settings(caller: Caller, until: datetime) -> dict[str, Any]:
    policy = policy_of(caller.organisation_id, caller.principal_id)
    return {
        "blocked_categories": sorted(policy.blocked_categories),
        "max_file_bytes": settings.MAX_FILE_BYTES,
        "max_files": settings.MAX_FILES,
        "max_sections": policy.max_memories,
    }


def _usage(caller: Caller, until: datetime) -> dict[str, Any]:
    """Totals alone: a count for each file would name those that were not chosen."""
    return Trace.objects.filter(created_at__lte=until).aggregate(
        recalls=Count("id"),
        recalls_with_results=Count("id", filter=~Q(served=[])),
        conversations=Count("conversation_id", distinct=True),
    )


FACETS: dict[str, Callable[[Caller, datetime], dict[str, Any]]] = {
    "profile": _profile,
    "settings": _settings,
    "usage": _usage,
}


def preview(caller: Caller, selection: Selection) -> Snapshot:
    require_persona(caller, Right.EXPORT)
    previewed_at = selection.previewed_at or timezone.now()
    with owner_scope(caller.principal_id):
        moment = _moment(caller, selection)
        files, unmatched = _files(caller, selection.paths, moment)
        facets = {
            f"{name}.json": _json(read(caller, min(moment or previewed_at, previewed_at)))
            for name, read in FACETS.items()
            if name in selection.facets
        }
    plain = {file.path for file in files if parse(file.text).header is None}
    texts = {file.path: (STOCK_HEADER if file.path in plain else "") + file.text for file in files}
    manifest = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "as_of": moment,
        "facets": [name for name in FACETS if name in selection.facets],
        "files": [
            {
                "path": file.path,
                "pinned": file.pinned,
                "front_matter_added": file.path in plain,
                "sha256": hashlib.sha256(texts[file.path].encode()).hexdigest(),
            }
            for file in files
        ],
    }
    return Snapshot(files, texts | facets | {MANIFEST: _json(manifest)}, unmatched, previewed_at)


def take(caller: Caller, selection: Selection, *, digest: str | None = None) -> Snapshot:
    """With a preview's digest, nothing leaves unless it is what that preview showed."""
    require_persona(caller, Right.EXPORT)
    # Under the lock, so that a file whose deletion was acknowledged can't be in it.
    with changing(caller):
        snapshot = preview(caller, selection)
        if digest not in (None, snapshot.digest):
            raise Stale("Something changed after the preview, so nothing has left. Check it again.")
        audit.record(
            PersonaEvent.SNAPSHOT_MADE,
            actor=caller.actor,
            principal=caller.principal_id,
            memories=[file.id for file in snapshot.files],
            versions=[file.version for file in snapshot.files],
            facets=sorted(set(selection.facets)),
        )
    return snapshot


def _moment(caller: Caller, selection: Selection) -> datetime | None:
    if selection.checkpoint is None:
        return selection.as_of
    if selection.as_of is not None:
        raise Invalid.field("as_of", "Give a time or a checkpoint, not both.")
    for checkpoint in checkpoints_of(caller):
        if selection.checkpoint in (checkpoint.public_id, checkpoint.name):
            return checkpoint.created_at
    raise Invalid.field("checkpoint", "This persona has no such checkpoint.")


def _files(caller: Caller, paths: Sequence[str], moment: datetime | None) -> tuple[list[File], list[str]]:
    """Facets play no part here."""
    tree = dict(visible_files(caller).exclude(memory__in=set_aside()).values_list("memory", "path"))
    existing = set(tree.values())
    # As in a write, "team" is team.md. Only "team/" is then the folder, so one name never picks both.
    places = {given: clean_folder(given + SUFFIX if given + SUFFIX in existing else given) for given in paths}
    wanted = set(places.values())
    chosen = [key for key, path in tree.items() if not wanted.isdisjoint(_places_of(path))]
    versions = file_versions(caller).filter(memory__in=chosen)
    if moment is not None:
        versions = versions.filter(created_at__lte=moment)
    latest = versions.order_by("memory_id", "-number").distinct("memory_id")
    files = sorted(map(file_of, latest), key=lambda file: file.path)
    matched = {place for file in files for place in _places_of(file.path)}
    return files, [given for given, place in places.items() if place not in matched]


def _places_of(path: str) -> set[str]:
    """All that picks this file, as `clean_folder` spells it: the folders above it, and its own name."""
    above = {path[: at + 1] for at, char in enumerate(path) if char == "/"}
    return {"", *above, f"{path}/"}


def _json(value: object) -> str:
    options = orjson.OPT_INDENT_2 | orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps(value, option=options).decode()
