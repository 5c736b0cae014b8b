"""Add, and the polling of its event."""

from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right
from memory.api.mem0 import requests, shapes
from memory.api.mem0.base import Mem0View
from memory.api.replies import Reply
from memory.mem0.adding import EVENT_PREFIX, access_event, add
from memory.models import Turn
from memory.models.metadata import LABELS
from memory.write.intake import Message
from tenancy.ids import parse_id
from tenancy.scope import owner_scope


class Add(Mem0View):
    needs = {"POST": Right.WRITE}

    def post(self, request: Request) -> Response:
        body = self.body(requests.Addition)
        caller = self.act_for(body["user_id"])

        def action() -> Reply:
            event_id = add(
                caller,
                [Message(message["role"], message.get("content") or "") for message in body["messages"]],
                infer=body["infer"],
                labels={name: body[name] for name in LABELS if name in body},
                data=body.get("metadata"),
                occurred_at=body.get("timestamp"),
                expires_at=body.get("expiration_date"),
            )
            return Reply(200, value=parse_id(EVENT_PREFIX, event_id).hex)

        # Only the id is kept for a retry.
        response = self.write(action)
        with owner_scope(caller.principal_id):
            response.data = shapes.event_shape(access_event(caller, UUID(response.data)))
        return response


class OneEvent(Mem0View):
    needs = {"GET": Right.INSPECT}

    def get(self, request: Request, id: str) -> Response:
        event_id = parse_id(EVENT_PREFIX, id)
        caller = self.enter(self.owner_of(event_id, Turn.objects.filter(turn_id=id).exists))
        return self.read(lambda: shapes.event_shape(access_event(caller, event_id)))
