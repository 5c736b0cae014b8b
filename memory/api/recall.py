from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right
from memory.api import requests, shapes
from memory.api.base import PersonView
from memory.recall.retrieve import retrieve

# Validating keeps no state, and making a serializer copies every field.
_RETRIEVAL = requests.Retrieval()


class Retrieve(PersonView):
    needs = {"POST": Right.RECALL}

    def post(self, request: Request) -> Response:
        recall = retrieve(self.caller, **_RETRIEVAL.run_validation(request.data))
        return Response(shapes.recall_shape(recall))
