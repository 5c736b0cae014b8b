from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right
from memory.api.base import PersonView
from memory.api.replies import Reply
from memory.lifecycle.conversations import forget_conversation


class OneConversation(PersonView):
    needs = {"DELETE": Right.WRITE}

    def delete(self, request: Request, id: str) -> Response:
        def action() -> Reply:
            forget_conversation(self.caller, id)
            return Reply(204)

        return self.write(action)
