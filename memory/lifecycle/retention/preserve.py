"""Preserving what must be kept when its owner no longer has it, and letting it go afterwards."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from uuid import UUID

import orjson
from django.db.models import QuerySet
from django.utils import timezone

from accounts.principals import retention_due
from audit import log as audit
from memory.models import Erasure, Evidence, Memory, Metadata, PreservedCopy, Version
from memory.models.memories import SEARCH_FIELDS, Content, last_use
from memory.models.metadata import LABELS
from policies.cases.holds import held_until, holds_on
from policies.models import Case
from policies.retention.rules import Fate, Item, Standing, fate_of
from policies.retention.schedule import RetentionEvent, Schedule, schedule_of, standing_of
from tenancy.actor import Actor
from tenancy.scope import current_owner

BATCH = 1_000

_exempt: ContextVar[bool] = ContextVar("exempt", default=False)


@contextmanager
def unpreserved() -> Iterator[None]:
    """For the privacy check alone, whose made-up words are nobody's records."""
    token = _exempt.set(True)
    try:
        yield
    finally:
        _exempt.reset(token)


def _fate(copy: PreservedCopy, schedule: Schedule, holds: Sequence[Case]) -> Fate:
    """The one decision on whether a copy may go, asked before making it and before destroying it."""
    item = Item(copy.categories, copy.type, copy.created_at, copy.last_used_on)
    fate = fate_of(schedule.rules, item, Standing(copy.groups, copy.deactivated_at))
    return fate.held(held_until(holds, copy.written_at))


def preserve(memory_ids: Iterable[UUID], organisation_id: UUID) -> None:
    """Call it under the owner's lock, while the memories, their versions and their quotes are whole."""
    schedule, holds = schedule_of(organisation_id), holds_on(current_owner(), organisation_id)
    if not _exempt.get() and (holds or any(rule.keep_days for rule in schedule.rules)):
        _keep(memory_ids, schedule, holds)


def preserve_held(memories: QuerySet[Memory], organisation_id: UUID) -> None:
    """Just before rows are destroyed, since a hold may have come after they were hidden."""
    if holds := holds_on(current_owner(), organisation_id):
        _keep(memories.values_list("id", flat=True), Schedule(), holds)


def _keep(memory_ids: Iterable[UUID], schedule: Schedule, holds: Sequence[Case]) -> None:
    ids, standing, now = list(memory_ids), standing_of(current_owner()), timezone.now()
    for start in range(0, len(ids), BATCH):
        copies = _copies_of(ids[start : start + BATCH], standing)
        if kept := [copy for copy in copies if not _fate(copy, schedule, holds).may_go(now)]:
            PreservedCopy.objects.bulk_create(
                kept,
                update_conflicts=True,
                unique_fields=["owner_id", "memory_id", "number"],
                update_fields=["last_used_on", "deactivated_at", "quotes", "metadata"],
            )
            retention_due(current_owner())


def _copies_of(ids: Sequence[UUID], standing: Standing) -> list[PreservedCopy]:
    wholes = Memory.stored.filter(part_of=None).annotate(used_on=last_use())
    memories = wholes.defer(*SEARCH_FIELDS).in_bulk(ids)
    quotes = defaultdict(list)
    quoted = Evidence.objects.filter(memory__in=ids).exclude(quote="")
    for memory_id, quote in quoted.values_list("memory_id", "quote"):
        quotes[memory_id].append(quote)
    # A copy that is made again keeps the quotes that have gone since.
    earlier = PreservedCopy.objects.filter(memory_id__in=ids).values_list("memory_id", "number", "quotes")
    had = {(memory_id, number): kept for memory_id, number, kept in earlier}
    metadata = _metadata_of(ids)
    # An erasure takes versions before memories, so a late hold may find only the memory's own row.
    wordings: dict[tuple[UUID, int], tuple[Content, datetime]] = {
        (memory.id, memory.version): (memory, memory.updated_at) for memory in memories.values()
    }
    for version in Version.objects.filter(memory__in=ids):
        wordings[version.memory_id, version.number] = (version, version.created_at)
    copies = []
    for (memory_id, number), (wording, written_at) in wordings.items():
        memory = memories[memory_id]
        current = number == memory.version or wording.text == memory.text
        copies.append(
            PreservedCopy(
                memory_id=memory_id,
                number=number,
                text=wording.text,
                quotes=list(dict.fromkeys([*had.get((memory_id, number), ()), *quotes[memory_id]])),
                metadata=list(metadata[memory_id].values()),
                scope=wording.scope,
                written_at=written_at,
                categories=sorted({wording.category, *(memory.categories if current else ())}),
                type=wording.type,
                created_at=memory.created_at,
                last_used_on=memory.used_on,
                groups=list(standing.groups),
                deactivated_at=standing.deactivated_at,
            )
        )
    return copies


def _metadata_of(ids: Sequence[UUID]) -> defaultdict[UUID, dict[bytes, object]]:
    """Each memory's, once each and oldest first, with what was preserved before and has been replaced."""
    earlier = PreservedCopy.objects.filter(memory_id__in=ids).exclude(metadata=[]).order_by("number")
    entries = [(key, entry) for key, kept in earlier.values_list("memory_id", "metadata") for entry in kept]
    for row in (
        Metadata.objects.filter(memory__in=ids).order_by("created_at").values("memory", "data", *LABELS)
    ):
        entries.append((row["memory"], {name: value for name, value in row.items() if name != "memory"}))
    found: defaultdict[UUID, dict[bytes, object]] = defaultdict(dict)
    for memory_id, entry in entries:
        found[memory_id][orjson.dumps(entry, option=orjson.OPT_SORT_KEYS)] = entry
    return found


def release(schedule: Schedule, actor: Actor) -> datetime | None:
    """Destroy a batch of the owner's copies that may go. Says when to look again."""
    holds = holds_on(current_owner(), actor.organisation_id)
    now, free, times = timezone.now(), [], []
    for copy in PreservedCopy.objects.defer("text", "quotes", "metadata"):
        fate = _fate(copy, schedule, holds)
        if fate.may_go(now):
            free.append(copy.id)
        elif fate.keep_until:
            times.append(fate.keep_until)
    if free:
        count = PreservedCopy.objects.filter(id__in=free[:BATCH]).delete()[0]
        audit.record(RetentionEvent.RELEASED, actor=actor, principal=current_owner(), copies=count)
    return now if len(free) > BATCH else min(times, default=None)


def keeps_copies_from(erasure: Erasure) -> bool:
    """Copies made after the person came back are no part of this erasure."""
    return PreservedCopy.objects.filter(preserved_at__lte=erasure.finished_at or timezone.now()).exists()
