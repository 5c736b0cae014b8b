"""Writing and deleting a persona's files. The gate decides, and nothing waits, merges or is curated."""

from dataclasses import dataclass
from typing import NamedTuple

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from accounts.callers import Caller, Right
from accounts.principals import changing, retention_due
from memory.events import MemoryEvent
from memory.lifecycle.forget import bury
from memory.lifecycle.retention.preserve import preserve
from memory.models import Evidence, Memory, TopicFile, Version
from memory.models.memories import last_use
from memory.personas.files import File, access_file, file_of, record_of, require_persona, set_aside
from memory.personas.front_matter import parse, with_pin, with_plain_ends
from memory.personas.inspection import inspect
from memory.personas.paths import clean_path, refuse_twins
from memory.personas.sections import sections_of
from memory.reasons import Reason
from memory.recall.index import index
from memory.write.desk import Desk, Judged
from memory.write.repeats import in_quarantine
from tenancy.errors import Invalid, Problem, Refused, Stale, TooLarge
from tenancy.scope import memoising


class Draft(NamedTuple):
    """A file whose path, size and front matter are in order."""

    path: str
    text: str
    pinned: bool
    sections: list[str]


@dataclass(frozen=True, slots=True)
class Written:
    """Has `file` or `problem`. A refusal is not raised, because its audit event has to commit."""

    file: File | None = None
    created: bool = False
    problem: Problem | None = None


def check_size(size: int) -> None:
    if size > settings.MAX_FILE_BYTES:
        raise TooLarge(
            f"A file can be at most {settings.MAX_FILE_BYTES:,} bytes. Split it by topic.",
            code="file_too_large",
        )


def draft_of(path: str, text: str, pinned: bool | None = None) -> Draft:
    path, text = clean_path(path), with_plain_ends(text)
    if "\0" in text or text != text.encode(errors="replace").decode():
        raise Invalid.field("text", "A file must be text, with no NUL and no half of a surrogate pair.")
    text = text if pinned is None else with_pin(text, pinned)
    check_size(len(text.encode()))
    document = parse(text)
    return Draft(path, text, document.pinned, sections_of(path, document.body))


def write_file(
    caller: Caller,
    path: str,
    text: str,
    *,
    pinned: bool | None = None,
    version: int | None = None,
    forget_earlier: bool = False,
    model_channel: str | None = None,
) -> Written:
    """Makes or replaces the file. `pinned` sets its front matter. `version` is the one read, or 0 if new.

    `forget_earlier` deletes the file and writes it anew in one step, so that only this text remains.
    With `model_channel`, a model wrote it through that channel.
    """
    require_persona(caller, Right.WRITE_FILES)
    draft = draft_of(path, text, pinned)
    record = record_of(draft.path, draft.text)
    with memoising():
        # The slow part, so before the lock. Indexing finds the sections' vectors in the memo.
        inspection = inspect(caller, draft.path, draft.text, draft.sections, afresh=forget_earlier)
        if model_channel is not None:
            inspection = inspection.by_model(model_channel)
        with changing(caller) as profile:
            desk = Desk(profile, caller.actor)
            first = _replaced(draft.path, version)
            judged = inspection.judged_at(desk, profile.fingerprint(record.encode()))
            # Nobody confirms for a persona, so what would wait is refused.
            reason = judged.decision.reason or _obstacle(desk, first, draft)
            if reason is not None:
                refusal = desk.refuse(judged.candidate, reason, subject=first.id if first else None)
                return Written(problem=inspection.explain(refusal))
            if first is None:
                target = Memory(created_at=timezone.now(), version=0)
            elif forget_earlier:
                bury(first, actor=caller.actor)
                # Its age stays for retention, and its numbers go on, so that a stale write is still seen.
                target = Memory(
                    created_at=first.created_at, last_used_on=first.last_used_on, version=first.version
                )
            elif (current := first.versions.get(number=first.version)).text == record:
                return Written(file_of(current))
            else:
                target = first
            saved = _save(desk, target, draft, judged, inspection.categories)
            event = MemoryEvent.EDITED if target is first else MemoryEvent.CREATED
            desk.log(event, judged.candidate, saved.memory_id, version=saved.number)
            return Written(file_of(saved), created=first is None)


def _replaced(path: str, version: int | None) -> Memory | None:
    """The first section of the file that is at this path now."""
    files = dict(TopicFile.objects.filter(memory__forgotten_at=None).values_list("path", "memory"))
    first = Memory.objects.annotate(used_on=last_use()).get(id=files[path]) if path in files else None
    if version is not None and version != (first.version if first else 0):
        now = f"is now at version {first.version}" if first else "has been deleted"
        raise Stale(
            f"This file changed after you read it, and {now}." if version else "This file exists already."
        )
    if first is None:
        refuse_twins([*files, path])
        if len(files) >= settings.MAX_FILES:
            raise Refused(f"A persona can have at most {settings.MAX_FILES:,} files.", code=Reason.STORE_FULL)
    elif first.id in set_aside():
        raise Stale("An incident has set this file aside. It can only be deleted.", code="quarantined")
    else:
        # The sections that were used may be about to go.
        first.last_used_on = first.used_on
    return first


def _obstacle(desk: Desk, first: Memory | None, draft: Draft) -> Reason | None:
    if in_quarantine(*(desk.profile.fingerprint(section.encode()) for section in draft.sections)):
        return Reason.QUARANTINED
    added = len(draft.sections) - (first.parts.count() + 1 if first else 0)
    return (
        Reason.STORE_FULL if added > 0 and Memory.objects.count() + added > desk.policy.max_memories else None
    )


def _save(desk: Desk, first: Memory, draft: Draft, judged: Judged, categories: dict[str, str]) -> Version:
    now, is_new, reading = timezone.now(), first._state.adding, judged.facts.reading
    if not is_new:
        preserve([first.id], desk.actor.organisation_id)
    shared = {
        "type": reading.type,
        # The whole file's, so that a block or a retention rule takes all of it or none.
        "categories": sorted(reading.categories),
        "pinned": draft.pinned,
        "source": judged.candidate.source,
        "confidence": 1.0,
        "vouched": True,
        "verified": True,
        "channel": judged.candidate.provenance.channel,
        "version": first.version + 1,
        "stated_at": now,
        "updated_at": now,
        "curated_at": now,
    }
    for name, value in shared.items():
        setattr(first, name, value)
    opening, *rest = draft.sections
    _with_text(first, opening, categories[opening], desk).save()
    # A section that didn't change keeps its id, its vectors and its record of use.
    Memory.objects.filter(part_of=first).exclude(text__in=rest).delete()
    kept = Memory.objects.filter(part_of=first)
    kept.update(**shared)
    had = set(kept.values_list("text", flat=True))
    Memory.objects.bulk_create(
        _with_text(Memory(part_of=first, created_at=now, **shared), text, categories[text], desk)
        for text in rest
        if text not in had
    )
    if is_new:
        # A deleted file has its path until it is purged.
        TopicFile.objects.filter(path=draft.path).delete()
        TopicFile.objects.create(memory=first, path=draft.path)
    retention_due(first.owner_id)
    desk.add_evidence(judged, first, Evidence.Outcome.STORED if is_new else Evidence.Outcome.EDITED)
    return Version.objects.create(
        memory=first,
        number=first.version,
        text=record_of(draft.path, draft.text),
        fingerprint=judged.fingerprint,
        type=first.type,
        category=first.category,
        pinned=first.pinned,
        created_at=now,
        actor_kind=desk.actor.kind,
        actor_id=desk.actor.id,
    )


def _with_text(section: Memory, text: str, category: str, desk: Desk) -> Memory:
    section.category = category
    section.text, section.fingerprint = text, desk.profile.fingerprint(text.encode())
    index(section)
    return section


def delete_file(caller: Caller, path: str) -> None:
    """Forgets every version too, so no snapshot of an earlier time has it."""
    require_persona(caller, Right.WRITE_FILES)
    with changing(caller):
        file = access_file(caller, Q(path=clean_path(path)))
        bury(Memory.objects.get(id=file.id), actor=caller.actor)
