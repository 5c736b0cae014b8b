"""Trying memory out. A message or a question takes the same way as any app's, worker included."""

from typing import Any, NamedTuple
from uuid import uuid4

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from audit.models import Event
from memory import access
from memory.events import MemoryEvent
from memory.models import Memory, MemoryType, Turn
from memory.recall.retrieve import retrieve
from memory.views.base import ConsoleView
from memory.views.filters import names_in
from memory.views.forms import MemoryText, Project
from memory.views.htmx import is_htmx
from memory.views.wording import TRY_IT
from memory.write.intake import Message, receive_turn
from policies.policy import policy_of
from tenancy.scope import owner_scope

EXAMPLES = [
    ("Something lasting", "I play the cello and I love Thai food. Any weekend ideas?"),
    ("Something sensitive", "I have asthma, so which sports would suit me?"),
    ("A secret", "Remember that my wifi password is Tulip-4471!"),
    ("Small talk", "Thanks, that was helpful!"),
]
_OUTCOMES = {
    "relevant": "Bears on the question",
    "pinned": "You pinned it",
    "instruction": "A standing instruction",
    "unrelated": "Not related enough",
    "duplicate": "Another says the same",
    "over_limit": "Others were closer",
    "over_budget": "No room left in the budget",
}
_DEGRADED = {
    "embedder_down": "The search model isn’t answering",
    "embedder_mismatch": "The search model is not the one that was set up",
    "reembedding": "The search model hasn’t read all your memories yet",
    "embedder_changed": "The search model has been changed and the server needs a restart",
}


class SayForm(forms.Form):
    text = MemoryText(label="Your message", placeholder="Type as you would in a chat…")


class AskForm(forms.Form):
    question = forms.CharField(
        label="Your question",
        max_length=settings.MAX_QUERY_CHARS,
        widget=forms.TextInput(
            {"placeholder": "What should I cook tonight?", "dir": "auto", "autocomplete": "off"}
        ),
    )
    scope = Project(label="In the project", placeholder="None")
    budget = forms.IntegerField(label="Budget, in tokens", min_value=1, max_value=8_000, initial=512)


class Considered(NamedTuple):
    memory: Memory
    score: float
    why: str
    given: bool


def _why(memory: Memory, outcome: str) -> str:
    """One side of a conflict brings the others along, under its own reason."""
    if (outcome == "pinned" and not memory.pinned) or (
        outcome == "instruction" and memory.type != MemoryType.INSTRUCTION
    ):
        return "At odds with one that is given"
    return _OUTCOMES.get(outcome, outcome.replace("_", " ").capitalize())


class TryView(ConsoleView):
    section = "console:try"

    def show(self, fragment: str | None = None, *, status: int = 200, **context: Any) -> HttpResponse:
        if fragment and is_htmx(self.request):
            return render(
                self.request, fragment, {**context, "examples": EXAMPLES, "swapped": True}, status=status
            )
        with owner_scope(self.caller.principal_id):
            projects = names_in(access.visible_memories(self.caller), "scope")
        blank = {"say": SayForm(), "ask": AskForm(), "examples": EXAMPLES, "projects": projects}
        return self.page("try/page.html", blank | context, status=status)

    def result_of(self, turn_id: str) -> dict[str, Any]:
        with owner_scope(self.caller.principal_id):
            turn = access.access_turn(self.caller, turn_id)
            asked_to_forget = Event.objects.filter(
                principal_id=turn.owner_id, subject_id=turn.id, action=MemoryEvent.FORGET_ASKED
            )
            return {
                "turn": turn,
                "kept": list(
                    access.visible_memories(self.caller).filter(id__in=turn.accepted).order_by("created_at")
                ),
                "held": list(access.visible_proposals(self.caller).filter(id__in=turn.pending)),
                "refused": list(dict.fromkeys(turn.rejected)),
                "asked_to_forget": asked_to_forget.values_list("details", flat=True).first(),
                "waiting": self.waiting(),
            }


class TryIt(TryView):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show()

    def post(self, request: HttpRequest) -> HttpResponse:
        form = SayForm(request.POST)
        if not form.is_valid():
            return self.show("try/said.html", status=422, say=form)
        text = form.cleaned_data["text"]
        turn = receive_turn(
            self.caller,
            turn_id=f"try_{uuid4().hex}",
            conversation_id=TRY_IT,
            channel=TRY_IT,
            messages=[Message("user", text)],
        )
        if not is_htmx(request):
            return redirect("console:tried", turn.turn_id)
        return self.show("try/said.html", text=text, say=SayForm(), **self.result_of(turn.turn_id))


class Tried(TryView):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        result = self.result_of(id)
        queued = result["turn"].status == Turn.Status.QUEUED
        if queued and is_htmx(request):
            # The page goes on asking, and a screen reader isn't told "Reading" over and over.
            return HttpResponse(status=204)
        response = self.show("try/result.html", **result)
        if queued:
            response["Refresh"] = "1"
        return response


class Ask(TryView):
    def post(self, request: HttpRequest) -> HttpResponse:
        form = AskForm(request.POST)
        if not form.is_valid():
            return self.show("try/answer.html", status=422, ask=form)
        asked = form.cleaned_data
        recall = retrieve(
            self.caller,
            asked["question"],
            token_budget=asked["budget"],
            scope=asked["scope"],
            conversation_id=TRY_IT,
        )
        with owner_scope(self.caller.principal_id):
            memories = access.visible_memories(self.caller).in_bulk([each.id for each in recall.weighed])
        given = {item.memory.id for item in recall.items}
        considered = [
            Considered(
                memories[each.id],
                each.score,
                _why(memories[each.id], each.outcome),
                each.id in given,
            )
            for each in sorted(recall.weighed, key=lambda each: -each.score)
            if each.id in memories
        ]
        return self.show(
            "try/answer.html",
            ask=form,
            recall=recall,
            degraded=_DEGRADED.get(recall.degraded),
            budget=asked["budget"],
            paused=self.profile.is_paused,
            memory_off=not policy_of(self.caller.organisation_id, self.caller.principal_id).rules.enabled,
            given=[each for each in considered if each.given],
            left_out=[each for each in considered if not each.given],
        )
