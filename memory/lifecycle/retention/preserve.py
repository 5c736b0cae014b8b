"""Preserving what must be kept when its owner no longer has it, and letting it go afterwards."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime
from uuid import UUID

import orjson
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.principals import retention_due
from audit import log as audit
from memory.lifecycle.case_files import drop_case_exports
from memory.lifecycle.stores import CASE_EXPORTS
from memory.models import Erasure, Evidence, Memory, Metadata, PreservedCopy, Proposal, Version
from memory.models.memories import SEARCH_FIELDS, Content, last_use
from memory.models.metadata import LABELS
from memory.models.preserved import PROPOSAL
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
    # Retention's rules are about memories, so only a hold keeps a proposal.
    rules = () if copy.number == PROPOSAL else schedule.rules
    fate = fate_of(rules, item, Standing(copy.groups, copy.deactivated_at))
    return fate.held(held_until(holds, copy.written_at))


def preserve(memory_ids: Iterable[UUID], organisation_id: UUID) -> None:
    """Call it under the owner's lock, while the memories, their versions and their quotes are whole."""
    schedule, holds = schedule_of(organisation_id), holds_on(current_owner(), organisation_id)
    if not _exempt.get() and (holds or any(rule.keep_days for rule in schedule.rules)):
        _keep(memory_ids, schedule, holds)


def preserve_held(rows: QuerySet[Memory] | QuerySet[Proposal], organisation_id: UUID) -> None:
    """Just before rows or their quotes are destroyed, since a hold may have come after they were hidden."""
    if holds := holds_on(current_owner(), organisation_id):
        _keep(rows.values_list("id", flat=True), Schedule(), holds)


def name_copies(user_id: str | None) -> None:
    """For an erasure, after which nothing else says whose they are."""
    if user_id:
        PreservedCopy.objects.update(user_id=user_id)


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


def quotes_by_version(ids: Sequence[UUID]) -> defaultdict[tuple[UUID, int], list[str]]:
    """For memories and proposals, with the quotes that only a copy still has.

    A quote goes with the version that stood when it was noted, so a case's dates bound quotes too.
    """
    quotes: defaultdict[tuple[UUID, int], list[str]] = defaultdict(list)
    starts: dict[UUID, list[tuple[datetime, int]]] = defaultdict(list)
    versions = Version.objects.filter(memory__in=ids).order_by("number")
    for memory_id, created_at, number in versions.values_list("memory", "created_at", "number"):
        starts[memory_id].append((created_at, number))
    evidence = Evidence.objects.filter(Q(memory__in=ids) | Q(proposal__in=ids)).exclude(quote="")
    said = evidence.order_by("created_at").values_list("memory", "proposal", "created_at", "quote")
    for memory_id, proposal_id, noted_at, quote in said:
        if proposal_id is not None:
            quotes[proposal_id, PROPOSAL].append(quote)
        elif known := starts[memory_id]:
            begun = bisect_right(known, noted_at, key=lambda start: start[0])
            quotes[memory_id, known[max(begun - 1, 0)][1]].append(quote)
    copies = PreservedCopy.objects.filter(memory_id__in=ids)
    for memory_id, number, kept in copies.values_list("memory_id", "number", "quotes"):
        quotes[memory_id, number][:0] = kept
    return defaultdict(list, {key: list(dict.fromkeys(found)) for key, found in quotes.items()})


def _copies_of(ids: Sequence[UUID], standing: Standing) -> list[PreservedCopy]:
    wholes = Memory.stored.filter(part_of=None).annotate(used_on=last_use())
    memories = wholes.defer(*SEARCH_FIELDS).in_bulk(ids)
    quotes, metadata = quotes_by_version(ids), metadata_of(ids)
    # An erasure takes versions before memories, so a late hold may find only the memory's own row.
    wordings: dict[tuple[UUID, int], tuple[Content, datetime]] = {
        (memory.id, memory.version): (memory, memory.updated_at) for memory in memories.values()
    }
    for version in Version.objects.filter(memory__in=ids):
        wordings[version.memory_id, version.number] = (version, version.created_at)
    for proposal in Proposal.stored.filter(id__in=ids):
        wordings[proposal.id, PROPOSAL] = (proposal, proposal.created_at)
    copies = []
    for (memory_id, number), (wording, written_at) in wordings.items():
        memory, categories = memories.get(memory_id), {wording.category}
        if memory and (number == memory.version or wording.text == memory.text):
            categories.update(memory.categories)
        copies.append(
            PreservedCopy(
                memory_id=memory_id,
                number=number,
                text=wording.text,
                quotes=quotes[memory_id, number],
                metadata=list(metadata[memory_id].values()),
                scope=wording.scope,
                written_at=written_at,
                categories=sorted(categories),
                type=wording.type,
                created_at=(memory or wording).created_at,
                last_used_on=memory.used_on if memory else None,
                groups=list(standing.groups),
                deactivated_at=standing.deactivated_at,
            )
        )
    return copies


def metadata_of(ids: Sequence[UUID]) -> defaultdict[UUID, dict[bytes, object]]:
    """Each memory's or proposal's, once each and oldest first, with what only a copy still has."""
    earlier = PreservedCopy.objects.filter(memory_id__in=ids).exclude(metadata=[]).order_by("number")
    entries = [(key, entry) for key, kept in earlier.values_list("memory_id", "metadata") for entry in kept]
    sent = Metadata.objects.filter(Q(memory__in=ids) | Q(proposal__in=ids)).order_by("created_at")
    entries += [
        (key, {name: getattr(row, name) for name in ("data", *LABELS)})
        for row in sent
        if (key := row.memory_id or row.proposal_id)
    ]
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
        drop_case_exports(actor.organisation_id)
        audit.record(RetentionEvent.RELEASED, actor=actor, principal=current_owner(), copies=count)
    return now if len(free) > BATCH else min(times, default=None)


def keeps_copies_from(erasure: Erasure) -> bool:
    """Copies made after the person came back are no part of this erasure."""
    ended = erasure.finished_at or timezone.now()
    copies = PreservedCopy.objects.filter(preserved_at__lte=ended)
    return copies.exists() or CASE_EXPORTS.rows(erasure.principal_id).filter(created_at__lte=ended).exists()
