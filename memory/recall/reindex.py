"""Bringing memories up to the database's embedder. What is done is read off the rows, so it can resume."""

from collections.abc import Iterator
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.principals import locked_profile
from memory.embedding.chosen import Chosen, chosen_embedder, current_choice
from memory.embedding.endpoint import EmbedderDown
from memory.jobs.queue import TryLater, extend_lease
from memory.models import Job, Memory
from memory.recall.index import BUILTIN_FIELDS, index_builtin
from tenancy.scope import owner_scope

BATCH = 32
LEASE_SECONDS = 90


def outdated(chosen: Chosen | None) -> QuerySet[Memory]:
    current = Q(embedded_by__gte=chosen.choice.id) if chosen else Q(embedded_by=None)
    return Memory.objects.exclude(current & Q(lexicon__isnull=False))


def reindex(owner_id: UUID, chosen: Chosen | None) -> Iterator[int]:
    """Yields the size of each batch once it has committed. Raises EmbedderDown."""
    while True:
        with owner_scope(owner_id):
            batch = list(outdated(chosen).defer(None).only("owner_id", "text", "lexicon")[:BATCH])
        if not batch:
            return
        # Outside the lock: a slow endpoint must not hold up its owner's writes.
        vectors = chosen.embed_texts([memory.text for memory in batch]) if chosen else [None] * len(batch)
        changes = [
            {
                "custom_embedding": vector,
                "embedded_by": chosen.choice.id if chosen else None,
                **_missing(memory),
            }
            for memory, vector in zip(batch, vectors, strict=True)
        ]
        with owner_scope(owner_id):
            locked_profile()
            for memory, change in zip(batch, changes, strict=True):
                # One that was edited meanwhile keeps what its edit gave it.
                Memory.objects.filter(id=memory.id, text=memory.text).update(**change)
        yield len(batch)


def _missing(memory: Memory) -> dict[str, object]:
    if memory.lexicon is not None:
        return {}
    index_builtin(memory)
    return {name: getattr(memory, name) for name in BUILTIN_FIELDS}


def catch_up(job: Job) -> None:
    """Embed what was written while the embedder was down, or by a process that had an earlier one."""
    chosen = chosen_embedder()
    if chosen is None or chosen.choice != current_choice():
        return
    try:
        for _ in reindex(job.principal_id, chosen):
            if not extend_lease(job, LEASE_SECONDS):
                return
    except EmbedderDown as error:
        raise TryLater(error.code) from None


def leave_to_recall(job: Job) -> None:
    """A parked job would block the new one that the first recall after the outage asks for."""
    Job.objects.filter(principal_id=job.principal_id, id=job.id).delete()
