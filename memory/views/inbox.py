"""What waits for the person: proposals to answer, conflicts to settle, and notices of incidents."""

from typing import Any, NamedTuple
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.callers import Caller
from memory import access
from memory.incidents.notices import dismiss, unread_notices
from memory.models import Conflict, Evidence, Memory, Metadata, Notice, Proposal
from memory.models.proposals import LIFETIME
from memory.paging import page_of
from memory.views.base import ConsoleView
from memory.views.forms import RewordForm, refusal
from memory.views.htmx import is_htmx
from memory.views.story import attachment_of
from memory.write.conflicts import resolve
from memory.write.proposals import confirm, reject
from tenancy.errors import Stale
from tenancy.ids import parse_id
from tenancy.scope import owner_scope

PAGE_SIZE = 20


def _cards(caller: Caller, proposals: list[Proposal]) -> list[dict[str, Any]]:
    evidence = Evidence.objects.filter(proposal__in=proposals).exclude(quote="").order_by("-created_at")
    quotes = dict(evidence.values_list("proposal", "quote"))
    edited = access.visible_memories(caller).in_bulk([each.edits_id for each in proposals if each.edits_id])
    attached = list(Metadata.objects.filter(proposal__in=proposals).order_by("-created_at"))
    return [
        {
            "proposal": each,
            "form": RewordForm(initial={"text": each.text}, auto_id=f"{each.public_id}-%s"),
            "quote": quotes.get(each.id),
            "edits": edited.get(each.edits_id),
            "attachments": [attachment_of(row) for row in attached if row.proposal_id == each.id],
            "lapses_at": each.created_at + LIFETIME,
        }
        for each in proposals
    ]


class Question(NamedTuple):
    conflict: Conflict
    members: list[Memory]


class InboxView(ConsoleView):
    section = "console:inbox"

    def done(self, message: str) -> HttpResponse:
        messages.success(self.request, message)
        return self.go_to(reverse("console:inbox"))


class Inbox(InboxView):
    def get(self, request: HttpRequest) -> HttpResponse:
        caller, asked = self.caller, request.GET
        with owner_scope(caller.principal_id):
            proposals = page_of(
                access.visible_proposals(caller), size=PAGE_SIZE, cursor=asked.get("proposals")
            )
            conflicts = page_of(
                access.visible_conflicts(caller), size=PAGE_SIZE, cursor=asked.get("conflicts")
            )
            members = access.visible_memories(caller).in_bulk(
                [key for each in conflicts.items for key in each.members]
            )
            context = {
                "notices": list(unread_notices(caller).order_by("-updated_at")[:PAGE_SIZE]),
                "cards": _cards(caller, proposals.items),
                "older_proposals": proposals.cursor,
                "questions": [
                    Question(each, [members[key] for key in each.members if key in members])
                    for each in conflicts.items
                ],
                "older_conflicts": conflicts.cursor,
            }
        return self.page("inbox/list.html", context)


class ProposalView(InboxView):
    @property
    def proposal_id(self) -> UUID:
        return parse_id(Proposal.PREFIX, self.kwargs["id"])

    def card(self, *, status: int = 200, **changes: Any) -> HttpResponse:
        with owner_scope(self.caller.principal_id):
            (card,) = _cards(self.caller, [access.access_proposal(self.caller, self.proposal_id)])
        if is_htmx(self.request):
            return render(self.request, "inbox/proposal.html", {"card": card | changes}, status=status)
        return self.page("inbox/one.html", {"card": card | changes}, status=status)


class OneProposal(ProposalView):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        return self.card()


class Confirm(ProposalView):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        form = RewordForm(request.POST, auto_id=f"{id}-%s")
        if form.is_valid():
            try:
                outcome = confirm(self.caller, self.proposal_id, text=form.cleaned_data["text"])
            except Stale as stale:
                form.add_error("text", stale.detail)
                return self.card(status=409, form=form)
            if outcome.memory is not None:
                return self.done("Memory saved.")
            form.add_error("text", refusal(outcome))
        return self.card(status=422, form=form)


class Reject(ProposalView):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        reject(self.caller, self.proposal_id)
        return self.done("Discarded. You won’t be asked about those words again.")


class DismissNotice(InboxView):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        dismiss(self.caller, parse_id(Notice.PREFIX, id))
        return self.done("Dismissed.")


class Resolve(InboxView):
    """A button names the one memory to keep or to forget. With neither, all are kept."""

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        with owner_scope(self.caller.principal_id):
            conflict = access.access_conflict(self.caller, parse_id(Conflict.PREFIX, id))
        keep, forget = (
            {parse_id(Memory.PREFIX, each) for each in request.POST.getlist(name)}
            for name in ("keep", "forget")
        )
        kept = set() if "forget_all" in request.POST else keep or set(conflict.members) - forget
        resolve(self.caller, conflict.id, kept)
        if kept == set(conflict.members):
            return self.done("Kept. Nothing changed.")
        if conflict.kind == Conflict.Kind.FORGET:
            return self.done("Forgotten.")
        return self.done("Settled. To undo it, filter your memories by the status “Replaced”.")
