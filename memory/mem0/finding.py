"""Listing and searching under a filter, and the metadata to show with what was found."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.callers import Caller, Right
from memory.access import visible_memories
from memory.models import Memory, Metadata, Status
from memory.models.memories import has_status
from memory.models.metadata import LABELS
from memory.recall.retrieve import Item, Search, retrieve
from tenancy.scope import owner_scope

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
    among = None
    if where is not None:
        with owner_scope(caller.principal_id):
            passing = visible_memories(caller, Right.RECALL).filter(where, has_status(Status.ACTIVE))
            among = list(passing.values_list("id", flat=True))
    return retrieve(caller, query, token_budget=NO_BUDGET, limit=top_k, search=Search(among, threshold)).items


def metadata_rows(ids: list[UUID]) -> QuerySet[Metadata]:
    """A merged copy keeps its own rows, so that the merge can be undone, and lends them meanwhile."""
    holders = Memory.objects.filter(Q(id__in=ids) | Q(merged_into__in=ids))
    return Metadata.objects.filter(memory__in=holders.values("id"))


def metadata_of(caller: Caller, memories: Sequence[Memory]) -> dict[UUID, dict[str, Any]]:
    """For each memory, the latest `data` and the latest of each label.

    It is shown only to a caller who could read that memory's evidence. The gate hasn't judged it, so an
    agent gets none. A bound token gets none for the unscoped memories that it can recall but not open.
    """
    names = ("data", *LABELS)
    found = {memory.id: dict.fromkeys(names) for memory in memories}
    if Right.INSPECT not in caller.rights:
        return found
    opened = [memory.id for memory in memories if caller.scope in (None, memory.scope)]
    rows = metadata_rows(opened).order_by("created_at")
    for own, kept, *values in rows.values_list("memory", "memory__merged_into", *names):
        for holder in {own, kept} & found.keys():
            found[holder] |= {
                name: value for name, value in zip(names, values, strict=True) if value is not None
            }
    return found
