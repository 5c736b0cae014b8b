"""A memory's own page, and the changes that are made there."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from memory import access
from memory.language.terms import holds_term
from memory.models import Memory
from memory.views.filters import names_in
from memory.views.forms import DetailsForm, RevertForm, refusal
from memory.views.htmx import is_htmx
from memory.views.rows import OWN_PAGE, RowView
from memory.views.story import story_of
from memory.views.zones import end_of
from memory.write import chains
from memory.write.conflicts import restore
from memory.write.explicit import MemoryChange, edit
from memory.write.revert import revert
from policies.policy import policy_of
from policies.retention.schedule import schedule_of
from tenancy.errors import Invalid, Refused, Stale
from tenancy.scope import owner_scope

CHANGED_MEANWHILE = "This memory changed after you opened it, so nothing was saved. Check it and try again."


def details_of(memory: Memory) -> dict[str, Any]:
    expires = memory.expires_at and timezone.localdate(memory.expires_at)
    return {"type": memory.type, "scope": memory.scope, "expires": expires}


class OneMemory(RowView):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        memory = self.memory()
        if is_htmx(request):
            return self.row("memories/row.html", memory=memory, alone=True)
        return self.show(memory, DetailsForm(initial=details_of(memory)))

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        memory = self.memory()
        form = DetailsForm(request.POST, initial=details_of(memory))
        if not form.is_valid():
            return self.show(memory, form, status=422)
        asked = form.cleaned_data
        change = MemoryChange(type=asked["type"], scope=asked["scope"])
        # The form shows only the day, so an expiry that wasn't touched keeps its exact time.
        if "expires" in form.changed_data:
            change["expires_at"] = asked["expires"] and end_of(asked["expires"])
        try:
            outcome = edit(self.caller, memory.id, change, version=asked["version"])
        except Stale:
            form.add_error(None, CHANGED_MEANWHILE)
            return self.show(self.memory(), form, status=409)
        if outcome.memory is None:
            form.add_error(None, refusal(outcome))
            return self.show(memory, form, status=422)
        messages.success(request, "Memory saved.")
        return redirect(self.own_page)

    def show(self, memory: Memory, form: DetailsForm, *, status: int = 200) -> HttpResponse:
        rules = policy_of(self.caller.organisation_id, self.caller.principal_id).rules
        blocked = {*rules.blocked_categories, *self.profile.blocked_categories}
        # An error in a field must not count as having seen a change made elsewhere.
        seen = form.cleaned_data.get("version") if status == 422 else None
        with owner_scope(self.caller.principal_id):
            context = story_of(self.caller, memory, self.request.GET.dict()) | {
                "memory": memory,
                "form": form,
                "version": seen or memory.version,
                "place": OWN_PAGE,
                "own_page": True,
                "withheld": not blocked.isdisjoint(memory.categories),
                "holds_term": holds_term(memory.text, rules.blocked_terms),
                "projects": names_in(access.visible_memories(self.caller), "scope"),
                "successors": chains.successors(memory),
                "predecessors": [*chains.predecessors(memory)[::-1], *memory.copies.all()],
                "trace_days": schedule_of(self.caller.organisation_id).days_of_traces,
            }
        return self.page("memories/detail.html", context, status=status)


class Revert(RowView):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        memory, form = self.memory(), RevertForm(request.POST)
        if not form.is_valid():
            raise Invalid
        number = form.cleaned_data["number"]
        try:
            outcome = revert(self.caller, memory.id, number, version=form.cleaned_data["version"])
        except Stale:
            messages.error(request, CHANGED_MEANWHILE)
            return redirect(self.own_page)
        if outcome.proposal is not None:
            return redirect("console:proposal", outcome.proposal.public_id)
        if outcome.memory is None:
            messages.error(request, refusal(outcome))
        else:
            messages.success(request, f"Back to version {number}. The later ones stay in the history.")
        return redirect(self.own_page)


class Restore(RowView):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        try:
            restore(self.caller, self.memory_id)
        except Refused as refused:
            messages.error(request, refused.detail)
        else:
            messages.success(request, "This memory is in use again.")
        return redirect(self.own_page)
