"""Reading a persona's tree: `tree`, `read_file` and `search`. No scope, so every channel sees the same."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import F, Func, IntegerField, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.callers import Caller, Right
from memory.access import visible_memories
from memory.models import Memory, Status, TopicFile, Version
from memory.personas.paths import clean_folder, clean_path
from memory.recall.search import search_memories
from tenancy.errors import Forbidden, NotFound
from tenancy.ids import public_id
from tenancy.scope import owner_scope

_GAP = "\n\n"


@dataclass(frozen=True, slots=True)
class Entry:
    """One version of a file, without its text."""

    id: UUID
    path: str
    pinned: bool
    size: int
    version: int
    updated_at: datetime

    @property
    def public_id(self) -> str:
        return public_id(Memory.PREFIX, self.id)

    @property
    def folder(self) -> str:
        """With its closing slash, or empty."""
        return self.path.removesuffix(self.name)

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True, slots=True)
class File(Entry):
    # With its front matter.
    text: str


class Hit(NamedTuple):
    path: str
    # The section that matched.
    text: str
    file_id: UUID


def record_of(path: str, text: str) -> str:
    """What a version holds. The path comes first, so that a held copy can still name the file."""
    return f"{path}{_GAP}{text}"


def file_of(version: Version) -> File:
    path, _, text = version.text.partition(_GAP)
    size = len(text.encode())
    return File(version.memory_id, path, version.pinned, size, version.number, version.created_at, text)


def require_persona(caller: Caller, right: Right) -> None:
    if not caller.persona:
        raise Forbidden("Only a persona has files.")
    caller.require(right)


def set_aside() -> set[UUID]:
    """Files of which an incident has quarantined any section."""
    return _files_of(Memory.objects.filter(state=Status.QUARANTINED))


def _files_of(sections: QuerySet[Memory]) -> set[UUID]:
    return set(sections.values_list(Coalesce("part_of", "id"), flat=True))


def withheld_files(caller: Caller) -> set[UUID]:
    """Those that the bot doesn't get, because recall would withhold one of their sections."""
    given = visible_memories(replace(caller, rights=caller.rights - {Right.INSPECT}))
    return set_aside() | _files_of(Memory.objects.exclude(id__in=given.values("id")))


def visible_files(caller: Caller) -> QuerySet[TopicFile]:
    """A manager sees them all."""
    require_persona(caller, Right.LIST)
    if Right.INSPECT in caller.rights:
        return TopicFile.objects.filter(memory__in=visible_memories(caller).values("id"))
    return TopicFile.objects.filter(memory__forgotten_at=None).exclude(memory__in=withheld_files(caller))


def current_versions(files: QuerySet[TopicFile]) -> QuerySet[Version]:
    return Version.objects.filter(memory__in=files.values("memory"), number=F("memory__version"))


def entries_of(versions: QuerySet[Version]) -> list[Entry]:
    size = Func("text", function="octet_length", output_field=IntegerField())
    rows = versions.values_list("memory", "memory__file__path", "pinned", size, "number", "created_at")
    entries = [
        Entry(key, path, pinned, stored - len(record_of(path, "").encode()), number, at)
        for key, path, pinned, stored, number, at in rows
    ]
    return sorted(entries, key=lambda entry: entry.path)


def tree(caller: Caller, folder: str = "") -> list[Entry]:
    """Every file under the folder, by path."""
    with owner_scope(caller.principal_id):
        return entries_of(
            current_versions(visible_files(caller).filter(path__startswith=clean_folder(folder)))
        )


def read_file(caller: Caller, path: str) -> File:
    with owner_scope(caller.principal_id):
        file = access_file(caller, Q(path=clean_path(path)))
        if Right.INSPECT not in caller.rights:
            _mark_used(file.id)
        return file


def _mark_used(file_id: UUID) -> None:
    """For retention, as a recall is. A row that a write holds is skipped, so a read never waits."""
    today = timezone.now().date()
    due = Memory.objects.filter(id=file_id).exclude(last_used_on=today)
    if free := list(due.select_for_update(no_key=True, skip_locked=True).values_list("id", flat=True)):
        Memory.objects.filter(id__in=free).update(last_used_on=today)


def access_file(caller: Caller, which: Q) -> File:
    version = current_versions(visible_files(caller).filter(which)).first()
    if version is None:
        raise NotFound("There is no such file.")
    return file_of(version)


def search(caller: Caller, query: str, *, limit: int = 10) -> list[Hit]:
    """Sections that hold those very letters, then those near in meaning or words. The query is not kept."""
    with owner_scope(caller.principal_id):
        paths = dict(visible_files(caller).values_list("memory", "path"))
        if not query.strip():
            return []
        sections = Memory.objects.filter(Q(id__in=list(paths)) | Q(part_of__in=list(paths)))
        exact = set(sections.filter(text__icontains=query.strip()).values_list("id", flat=True))
        ranked = dict.fromkeys([*search_memories(sections, query), *sorted(exact)])
        best = sorted(ranked, key=lambda key: key not in exact)[:limit]
        found = sections.in_bulk(best)
    return [
        Hit(paths[file_id], section.text, file_id)
        for section in map(found.get, best)
        if section and (file_id := section.part_of_id or section.id)
    ]
