from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right
from memory.access import access_turn
from memory.api import requests, shapes
from memory.api.base import PersonView
from memory.api.replies import Reply
from memory.write.intake import Message, receive_turn


class Turns(PersonView):
    needs = {"POST": Right.WRITE}

    def post(self, request: Request) -> Response:
        body = self.body(requests.NewTurn)
        body["messages"] = [
            Message(message["role"], message.get("content") or "") for message in body["messages"]
        ]
        return self.write(lambda: Reply(202, "turn", receive_turn(self.caller, **body).turn_id))


class OneTurn(PersonView):
    needs = {"GET": Right.INSPECT}

    def get(self, request: Request, id: str) -> Response:
        return self.read(lambda: shapes.turn_shape(access_turn(self.caller, id)))
