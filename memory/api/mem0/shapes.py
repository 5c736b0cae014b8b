"""Answers in mem0's form."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

from accounts.callers import Caller
from accounts.models import Principal
from memory.api.shapes import Shape
from memory.mem0.adding import Event
from memory.mem0.finding import metadata_of
from memory.models import Memory, Turn, Version
from tenancy.ids import public_id

FIELDS = (
    *("id", "memory", "user_id", "agent_id", "app_id", "run_id", "session_id", "metadata", "categories"),
    *("created_at", "updated_at", "expiration_date", "replaced_by", "lifecycle_state", "score"),
)
_STATUS = {Turn.Status.QUEUED: "PENDING", Turn.Status.FAILED: "FAILED"}


def _user_id(caller: Caller) -> str:
    return caller.user_id or Principal.objects.get(id=caller.principal_id).external_id


def memory_shapes(caller: Caller, memories: Sequence[Memory]) -> list[Shape]:
    if not memories:
        return []
    user_id, metadata = _user_id(caller), metadata_of(caller, memories)
    return [_memory_shape(memory, user_id, metadata[memory.id]) for memory in memories]


def _memory_shape(memory: Memory, user_id: str, sent: Shape) -> Shape:
    return {
        "id": memory.public_id,
        "memory": memory.text,
        "user_id": user_id,
        "agent_id": sent["agent_id"],
        "app_id": sent["app_id"],
        # mem0 uses one name in a search and the other elsewhere.
        "run_id": sent["run_id"],
        "session_id": sent["run_id"],
        "metadata": sent["data"],
        "categories": list(dict.fromkeys([memory.category, *memory.categories])),
        "created_at": memory.created_at,
        "updated_at": memory.updated_at,
        "expiration_date": memory.expires_at and (memory.expires_at - timedelta(microseconds=1)).date(),
        "replaced_by": memory.superseded_by and public_id(Memory.PREFIX, memory.superseded_by),
        "lifecycle_state": memory.status,
    }


def only(shapes: list[Shape], fields: Sequence[str] | None) -> list[Shape]:
    return shapes if fields is None else [{name: each.get(name) for name in fields} for each in shapes]


def history_shapes(memory: Shape, versions: Sequence[Version], quotes: Sequence[str]) -> list[Shape]:
    shared = {name: memory[name] for name in ("user_id", "agent_id", "app_id", "session_id", "metadata")}
    return [
        {
            "id": public_id("ver", version.id),
            "memory_id": memory["id"],
            "event": "ADD" if before is None else "UPDATE",
            "input": [] if before else [{"role": "user", "content": quote} for quote in quotes],
            "old_memory": before and before.text,
            "new_memory": version.text,
            "categories": [version.category],
            **shared,
            "created_at": version.created_at,
            "updated_at": version.created_at,
        }
        for before, version in pairwise([None, *versions])
        if version is not None
    ]


def event_shape(event: Event) -> Shape:
    turn = event.turn
    new = {*turn.accepted}
    return {
        "id": turn.turn_id,
        "event_id": turn.turn_id,
        "event_type": "ADD",
        "status": _STATUS.get(Turn.Status(turn.status), "SUCCEEDED"),
        "message": _summary(event),
        "results": [
            {
                "id": memory.public_id,
                "event": "ADD" if memory.id in new else "NONE",
                "memory": memory.text,
                "data": {"memory": memory.text},
            }
            for memory in event.memories
        ],
        "pending": [{"id": each.public_id, "reason": each.reason} for each in event.proposals],
        "rejected": [{"reason": reason} for reason in turn.rejected],
        "skipped": turn.status == Turn.Status.SKIPPED,
        "error": turn.failure or None,
        "created_at": turn.created_at,
    }


def _summary(event: Event) -> str:
    match event.turn.status:
        case Turn.Status.QUEUED:
            return "Queued. Poll the event for the result."
        case Turn.Status.FAILED:
            return "The messages could not be read."
        case Turn.Status.SKIPPED:
            return "Nothing was read: memory is paused or off, or a deletion covers these messages."
    stored, waiting, refused = len(event.turn.accepted), len(event.proposals), len(event.turn.rejected)
    return f"{stored} stored, {waiting} waiting for the person to confirm, {refused} rejected."
