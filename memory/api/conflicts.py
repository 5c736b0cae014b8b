from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right
from memory.access import access_conflict, members_of, visible_conflicts
from memory.api.base import PersonView
from memory.api.fields import Body, Name
from memory.api.replies import Reply
from memory.api.shapes import Shape, memory_shape
from memory.models import Conflict, Memory
from memory.write.conflicts import resolve, restore
from tenancy.errors import Invalid, NotFound
from tenancy.ids import parse_id, public_id


class Resolution(Body):
    keep = serializers.ListField(child=Name(), max_length=100)


def conflict_shape(conflict: Conflict) -> Shape:
    return {
        "id": conflict.public_id,
        "kind": conflict.kind,
        "scope": conflict.scope,
        "memory_ids": [public_id(Memory.PREFIX, member) for member in conflict.members],
        "memories": [{**memory_shape(each), "stated_at": each.stated_at} for each in members_of(conflict)],
        "created_at": conflict.created_at,
    }


class Conflicts(PersonView):
    needs = {"GET": Right.INSPECT}

    def get(self, request: Request) -> Response:
        return self.read_list(lambda: visible_conflicts(self.caller), conflict_shape)


class Resolve(PersonView):
    needs = {"POST": Right.WRITE}

    def post(self, request: Request, id: str) -> Response:
        conflict_id = parse_id(Conflict.PREFIX, id)

        def action() -> Reply:
            # A missing conflict is a 404 whatever the body says.
            access_conflict(self.caller, conflict_id, Right.WRITE)
            named = self.body(Resolution)["keep"]
            try:
                keep = [parse_id(Memory.PREFIX, name) for name in named]
            except NotFound:
                raise Invalid.field("keep", "Give memory ids, such as mem_….") from None
            conflict = resolve(self.caller, conflict_id, keep)
            return Reply(200, value={"id": conflict.public_id, "kept": list(dict.fromkeys(named))})

        return self.write(action)


class Restore(PersonView):
    needs = {"POST": Right.WRITE}

    def post(self, request: Request, id: str) -> Response:
        memory_id = parse_id(Memory.PREFIX, id)
        return self.write(lambda: Reply(200, "memory", restore(self.caller, memory_id).id.hex))
