"""Listing and searching under a filter, and the metadata to show with what was found."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.callers import Caller
from memory.access import visible_memories
from memory.models import Memory, Metadata, Status, Trace
from memory.models.memories import has_status
from memory.models.metadata import LABELS
from memory.recall.retrieve import Item, Recall, retrieve
from tenancy.scope import owner_scope

# A filtered search picks from this many of the best matches.
REACH = 500
# mem0's search counts memories, not tokens.
NO_BUDGET = 1_000_000


def listed(caller: Caller, where: Q | None, *, expired: bool, superseded: bool) -> QuerySet[Memory]:
    standing = has_status(Status.ACTIVE)
    if expired:
        standing |= has_status(Status.EXPIRED)
    if superseded:
        standing |= Q(state=Status.SUPERSEDED, merged_into=None)
    return visible_memories(caller).filter(standing, where or Q()).order_by("-created_at", "-id")


def search(caller: Caller, query: str, where: Q | None, *, top_k: int, threshold: float = 0) -> list[Item]:
    """A recall, so pauses, blocks and policy hold. Best first, with pinned memories and instructions."""
    limit = top_k if where is None else max(top_k, REACH)
    recall = retrieve(caller, query, token_budget=NO_BUDGET, limit=limit)
    items = [item for item in recall.items if item.score >= threshold or not threshold]
    with owner_scope(caller.principal_id):
        if where is not None and items:
            served = Memory.objects.filter(id__in=[item.memory.id for item in items])
            passing = set(served.filter(where).values_list("id", flat=True))
            items = [item for item in items if item.memory.id in passing]
        items = sorted(items, key=lambda item: -item.score)[:top_k]
        if len(items) < len(recall.items):
            _count_as_used(recall, [item.memory.id for item in items])
    return items


def _count_as_used(recall: Recall, given: list[UUID]) -> None:
    """The rest never left, so they must not show as used, or outlive a rule on unused memories."""
    kept = [
        {"id": key.hex, "score": score, "outcome": why} for key, score, why in recall.weighed if key in given
    ]
    Trace.objects.filter(id=recall.trace_id).update(served=given, candidates=kept)
    by_last_use = defaultdict(list)
    for memory, _, _ in recall.items:
        if memory.id not in given:
            by_last_use[memory.last_used_on].append(memory.id)
    for day, ids in by_last_use.items():
        changed = Memory.objects.filter(id__in=ids).exclude(last_used_on=day)
        free = list(changed.select_for_update(skip_locked=True, no_key=True).values_list("id", flat=True))
        Memory.objects.filter(id__in=free).update(last_used_on=day)


def metadata_rows(ids: list[UUID]) -> QuerySet[Metadata]:
    """A merged copy keeps its own rows, so that the merge can be undone, and lends them meanwhile."""
    holders = Memory.objects.filter(Q(id__in=ids) | Q(merged_into__in=ids))
    return Metadata.objects.filter(memory__in=holders.values("id"))


def metadata_of(memories: Iterable[Memory]) -> dict[UUID, dict[str, Any]]:
    """For each memory, the latest `data` and the latest of each label."""
    names = ("data", *LABELS)
    found = {memory.id: dict.fromkeys(names) for memory in memories}
    rows = metadata_rows(list(found)).order_by("created_at")
    for own, kept, *values in rows.values_list("memory", "memory__merged_into", *names):
        for holder in {own, kept} & found.keys():
            found[holder] |= {
                name: value for name, value in zip(names, values, strict=True) if value is not None
            }
    return found
