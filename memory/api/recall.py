from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right, caller_for_credential
from accounts.denials import log_denial
from accounts.rates import count_request
from memory.api import requests, shapes
from memory.api.base import PersonView, credential_in
from memory.api.parsing import JSONRenderer, parse_json
from memory.recall.retrieve import recalling, retrieve
from tenancy.errors import Forbidden

ROUTE = "retrieve"
# Validating keeps no state, and making a serializer copies every field.
_RETRIEVAL = requests.Retrieval()


class Retrieve(PersonView):
    needs = {"POST": Right.RECALL}

    def post(self, request: Request) -> Response:
        return Response(shapes.recall_shape(retrieve(self.caller, **self.body(requests.Retrieval))))


def retrieve_directly(authorization: str, user_id: str | None, body: bytes) -> bytes:
    """The steps of `Retrieve`, without Django's request and DRF's dispatch. A test holds the two together."""
    credential, principal = credential_in(authorization), None
    try:
        caller = caller_for_credential(credential, user_id)
        principal = caller.principal_id
        count_request(principal)
        caller.require(Right.RECALL)
        with recalling(caller, **_RETRIEVAL.run_validation(parse_json(body))) as recall:
            return JSONRenderer().render(shapes.recall_shape(recall))
    except Forbidden as error:
        log_denial(error, credential.actor, principal=principal, wanted=None, route=ROUTE, method="post")
        raise
