"""The confirming step for text that the gate holds back."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from memory.access import access_proposal
from memory.models import Proposal
from memory.reasons import Reason
from memory.views.base import ConsoleView
from memory.views.forms import refusal
from memory.write.proposals import confirm, reject
from tenancy.ids import parse_id
from tenancy.scope import owner_scope


class ProposalView(ConsoleView):
    section = "console:memories"

    @property
    def proposal_id(self) -> UUID:
        return parse_id(Proposal.PREFIX, self.kwargs["id"])


class OneProposal(ProposalView):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        with owner_scope(self.caller.principal_id):
            proposal = access_proposal(self.caller, self.proposal_id)
        return self.page(
            "proposals/one.html", {"proposal": proposal, "reason": Reason(proposal.reason).label}
        )


class Confirm(ProposalView):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        outcome = confirm(self.caller, self.proposal_id)
        if outcome.memory is None:
            messages.error(request, refusal(outcome))
            return redirect("console:proposal", id)
        messages.success(request, "Memory saved.")
        return redirect("console:memories")


class Reject(ProposalView):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        reject(self.caller, self.proposal_id)
        messages.success(request, "Discarded.")
        return redirect("console:memories")
