from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right
from memory.api import requests, shapes
from memory.api.base import PersonView
from memory.recall.retrieve import retrieve


class Retrieve(PersonView):
    needs = {"POST": Right.RECALL}

    def post(self, request: Request) -> Response:
        return Response(shapes.recall_shape(retrieve(self.caller, **self.body(requests.Retrieval))))
