from django.http import HttpResponse
from rest_framework.request import Request

from accounts.callers import Right
from memory.api import requests, shapes
from memory.api.base import PersonView
from memory.api.parsing import JSONRenderer
from memory.recall.retrieve import recalling

# Validating keeps no state, and making a serializer copies every field.
_RETRIEVAL = requests.Retrieval()


class Retrieve(PersonView):
    needs = {"POST": Right.RECALL}

    def post(self, request: Request) -> HttpResponse:
        with recalling(self.caller, **_RETRIEVAL.run_validation(request.data)) as recall:
            body = JSONRenderer().render(shapes.recall_shape(recall))
            return HttpResponse(body, JSONRenderer.media_type, headers={"Content-Length": len(body)})
