from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import StaffView
from memory.write.borrowed.senders import senders


class FeedbackLoops(StaffView):
    def get(self, request: Request) -> Response:
        items = [
            {
                **sender._asdict(),
                "key": {"id": sender.key.public_id, "name": sender.key.name, "kind": sender.key.kind},
            }
            for sender in senders(self.staff)
        ]
        return Response({"items": items, "next": None})
