"""One memory by its id, and the calls that update or delete many."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Caller, Right
from memory.access import access_memory, visible_memories
from memory.api.errors import MAX_FIELDS_REPORTED, problem_body
from memory.api.mem0 import requests, shapes
from memory.api.mem0.base import Mem0View
from memory.api.replies import Reply
from memory.api.shapes import Shape
from memory.lifecycle.forget import forget
from memory.mem0.changing import forget_each, forget_matching, forget_with_predecessors, update
from memory.mem0.filters import read_filter
from memory.models import Memory
from memory.write.candidates import Outcome
from memory.write.explicit import MemoryChange
from memory.write.metadata import check_metadata
from tenancy.errors import NotFound, Refused
from tenancy.ids import parse_id
from tenancy.scope import owner_scope


def _update(caller: Caller, memory_id: UUID, body: dict[str, Any]) -> Outcome:
    change = MemoryChange()
    if "text" in body:
        change["text"] = body["text"]
    if "expiration_date" in body:
        change["expires_at"] = body["expiration_date"]
    return update(caller, memory_id, change, body.get("metadata"))


def _pending(outcome: Outcome) -> list[Shape]:
    return [{"id": outcome.proposal.public_id, "reason": str(outcome.reason)}] if outcome.proposal else []


class OneMemory(Mem0View):
    needs = {"GET": Right.LIST, "PUT": Right.WRITE, "DELETE": Right.FORGET}
    parameters = {"DELETE": requests.Deletion}

    def _enter(self, id: str) -> UUID:
        memory_id = parse_id(Memory.PREFIX, id)
        self.enter(self.owner_of_memory(memory_id))
        return memory_id

    def _shape(self, memory_id: UUID) -> Shape:
        return shapes.memory_shapes(self.caller, [access_memory(self.caller, memory_id)])[0]

    def get(self, request: Request, id: str) -> Response:
        memory_id = self._enter(id)
        return self.read(lambda: self._shape(memory_id))

    def put(self, request: Request, id: str) -> Response:
        body, memory_id = self.body(requests.Update), self._enter(id)

        def action() -> Reply:
            outcome = _update(self.caller, memory_id, body)
            if outcome.memory is None and outcome.proposal is None:
                return Reply(outcome.problem().status, value=problem_body(outcome.problem()))
            return Reply(202 if outcome.proposal else 200, value={"pending": _pending(outcome)})

        response = self.write(action)
        if "pending" in response.data:
            with owner_scope(self.caller.principal_id):
                response.data = self._shape(memory_id) | response.data
        return response

    def delete(self, request: Request, id: str) -> Response:
        memory_id = self._enter(id)

        def action() -> Reply:
            answer: Shape = {"message": "The memory is deleted."}
            if self.asked["delete_linked"]:
                answer["cascade_count"] = forget_with_predecessors(self.caller, memory_id)
            else:
                forget(self.caller, memory_id)
            return Reply(200, value=answer)

        return self.write(action)


class AllMemories(Mem0View):
    needs = {"DELETE": Right.WRITE}
    parameters = {"DELETE": requests.DeletionOfAll}

    def delete(self, request: Request) -> Response:
        self.refuse_retry_key()
        # A condition in a body that went unread would widen the deletion.
        self.body(requests.Arguments)
        parts = [value if name == "filters" else {name: value} for name, value in self.asked.items()]
        tree = {"AND": parts or [{"user_id": None}]}
        caller = self.act_for(read_filter(tree, labels_only=True).user_id)
        count = forget_matching(caller, lambda model: read_filter(tree, model, labels_only=True).where)
        return Response({"message": f"Memories deleted: {count}.", "count": count})


class Batch(Mem0View):
    needs = {"PUT": Right.WRITE, "DELETE": Right.WRITE}

    def put(self, request: Request) -> Response:
        entries = self.body(requests.BatchUpdate)["memories"]
        targets = self._targets(entries)
        for (caller, _), entry in zip(targets, entries, strict=True):
            check_metadata(caller, entry.get("metadata", {}))
        pending, refused = [], {}
        for place, ((caller, memory_id), entry) in enumerate(zip(targets, entries, strict=True)):
            try:
                outcome = _update(caller, memory_id, entry)
            except NotFound:
                refused[f"memories.{place}"] = ["It was deleted meanwhile."]
                continue
            pending += _pending(outcome)
            if outcome.memory is None and outcome.proposal is None:
                refused[f"memories.{place}"] = [outcome.problem().detail]
        count = len(entries) - len(pending) - len(refused)
        message = (
            f"{count} updated, {len(pending)} waiting for the person to confirm, {len(refused)} refused."
        )
        if refused:
            raise Refused(message, code="partly_refused", fields=refused)
        return Response({"message": message, "count": count, "pending": pending})

    def delete(self, request: Request) -> Response:
        targets = dict.fromkeys(self._targets(self.body(requests.BatchDeletion)["memories"]))
        for caller, ids in _by_owner(targets).items():
            forget_each(caller, ids)
        return Response({"message": f"Memories deleted: {len(targets)}.", "count": len(targets)})

    def _targets(self, entries: list[dict[str, Any]]) -> list[tuple[Caller, UUID]]:
        """They may be several people's. If any is missing, nothing is changed."""
        self.refuse_retry_key()
        named: dict[int, tuple[Caller, UUID]] = {}
        for place, entry in enumerate(entries):
            with suppress(NotFound):
                memory_id = parse_id(Memory.PREFIX, entry["memory_id"])
                named[place] = self.owner_of_memory(memory_id), memory_id
        found: set[UUID] = set()
        for caller, ids in _by_owner(named.values()).items():
            with owner_scope(self.enter(caller).principal_id):
                found.update(
                    visible_memories(caller, Right.WRITE).filter(id__in=ids).values_list("id", flat=True)
                )
        if missing := [at for at in range(len(entries)) if at not in named or named[at][1] not in found]:
            fields = {f"memories.{at}": [NotFound.detail] for at in missing[:MAX_FIELDS_REPORTED]}
            raise NotFound(f"{len(missing)} of these can't be found, so nothing was changed.", fields=fields)
        return list(named.values())


def _by_owner(targets: Iterable[tuple[Caller, UUID]]) -> dict[Caller, list[UUID]]:
    grouped = defaultdict(list)
    for caller, memory_id in targets:
        grouped[caller].append(memory_id)
    return grouped
