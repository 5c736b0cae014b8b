from typing import cast
from uuid import UUID

from django.db.models import QuerySet
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right
from memory import access
from memory.api import requests, shapes
from memory.api.base import PersonView
from memory.api.replies import Reply, reply_for
from memory.lifecycle.forget import forget
from memory.models import Memory
from memory.models.memories import has_status
from memory.write.explicit import MemoryChange, edit, remember
from memory.write.history import history_of
from tenancy.ids import parse_id


class Memories(PersonView):
    needs = {"GET": Right.LIST, "POST": Right.WRITE}

    def get(self, request: Request) -> Response:
        asked = self.query(requests.MemoryQuery)
        self.caller.within(asked.get("scope"))
        filters = {name: asked[name] for name in ("type", "category", "scope") if name in asked}

        def memories() -> QuerySet[Memory]:
            return access.with_turn_ids(
                access.visible_memories(self.caller).filter(has_status(asked["status"]), **filters)
            )

        return self.read_list(memories, shapes.memory_shape)

    def post(self, request: Request) -> Response:
        body = self.body(requests.NewMemory)
        body.pop("source", None)
        return self.write(lambda: reply_for(remember(self.caller, **body), stored=201))


class OneMemoryView(PersonView):
    @property
    def memory_id(self) -> UUID:
        return parse_id(Memory.PREFIX, self.kwargs["id"])


class OneMemory(OneMemoryView):
    needs = {"GET": Right.LIST, "PATCH": Right.WRITE, "DELETE": Right.FORGET}

    def get(self, request: Request, id: str) -> Response:
        return self.read(lambda: shapes.memory_shape(access.access_memory(self.caller, self.memory_id)))

    def patch(self, request: Request, id: str) -> Response:
        body = self.body(requests.MemoryPatch)
        version, change = body.pop("version", None), cast(MemoryChange, body)
        return self.write(
            lambda: reply_for(edit(self.caller, self.memory_id, change, version=version), stored=200)
        )

    def delete(self, request: Request, id: str) -> Response:
        def action() -> Reply:
            forget(self.caller, self.memory_id)
            return Reply(204)

        return self.write(action)


class History(OneMemoryView):
    needs = {"GET": Right.INSPECT}

    def get(self, request: Request, id: str) -> Response:
        return self.read_list(
            lambda: history_of(self.caller, self.memory_id),
            shapes.history_shape,
            oldest_first=True,
            by="place",
        )


class EvidenceList(OneMemoryView):
    needs = {"GET": Right.INSPECT}

    def get(self, request: Request, id: str) -> Response:
        return self.read_list(
            lambda: access.evidence_of(self.caller, self.memory_id), shapes.evidence_shape, oldest_first=True
        )


class Uses(OneMemoryView):
    needs = {"GET": Right.INSPECT}

    def get(self, request: Request, id: str) -> Response:
        return self.read_list(lambda: access.uses_of(self.caller, self.memory_id), shapes.use_shape)
