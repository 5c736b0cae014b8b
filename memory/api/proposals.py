from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right
from memory.access import visible_proposals
from memory.api import requests, shapes
from memory.api.base import PersonView
from memory.api.replies import Reply, reply_for
from memory.models import Proposal
from memory.write.proposals import confirm, reject
from memory.write.propose import Suggestion, propose
from tenancy.ids import parse_id


class Propose(PersonView):
    needs = {"POST": Right.PROPOSE}

    def post(self, request: Request) -> Response:
        body = self.body(requests.Proposition)
        suggestions = [Suggestion(**candidate) for candidate in body.pop("candidates")]
        return self.write(
            lambda: Reply(200, value=shapes.tally_shape(propose(self.caller, suggestions, **body)))
        )


class Proposals(PersonView):
    needs = {"GET": Right.INSPECT}

    def get(self, request: Request) -> Response:
        return self.read_list(lambda: visible_proposals(self.caller), shapes.proposal_shape)


class Confirm(PersonView):
    needs = {"POST": Right.WRITE}

    def post(self, request: Request, id: str) -> Response:
        proposal_id, body = parse_id(Proposal.PREFIX, id), self.body(requests.Confirmation)
        return self.write(
            lambda: reply_for(confirm(self.caller, proposal_id, **body), stored=201, merged=201)
        )


class Reject(PersonView):
    needs = {"POST": Right.WRITE}

    def post(self, request: Request, id: str) -> Response:
        def action() -> Reply:
            reject(self.caller, parse_id(Proposal.PREFIX, id))
            return Reply(204)

        return self.write(action)
