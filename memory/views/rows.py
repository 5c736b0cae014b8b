"""Editing, pinning and deleting one memory. With htmx its row changes in place; without, it gets a page."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from memory import access
from memory.lifecycle.forget import forget
from memory.models import Memory
from memory.views.forms import EditForm, refusal
from memory.views.htmx import is_htmx
from memory.views.memories import MemoriesView
from memory.write.explicit import edit
from tenancy.errors import Invalid, Stale
from tenancy.ids import parse_id
from tenancy.scope import owner_scope

# In place of the list's query string, when the row is on the memory's own page.
OWN_PAGE = "?on=page"


class RowView(MemoriesView):
    title = "Memory"

    @property
    def memory_id(self) -> UUID:
        return parse_id(Memory.PREFIX, self.kwargs["id"])

    @property
    def on_own_page(self) -> bool:
        return self.request.GET.get("on") == "page"

    @property
    def place(self) -> str:
        return OWN_PAGE if self.on_own_page else super().place

    @property
    def own_page(self) -> str:
        return reverse("console:memory", args=[self.kwargs["id"]])

    def saved(self, memory: Memory) -> HttpResponse:
        if self.on_own_page:
            messages.success(self.request, "Memory saved.")
            return self.go_to(self.own_page)
        if is_htmx(self.request):
            return self.row("memories/row.html", memory=memory, alone=True, saved=True)
        return self.back_to_list("Memory saved.")

    def memory(self) -> Memory:
        with owner_scope(self.caller.principal_id):
            return access.access_memory(self.caller, self.memory_id)

    def row(self, template: str, *, status: int = 200, **context: Any) -> HttpResponse:
        context |= {"place": self.place, "own_page": self.on_own_page, "in_place": is_htmx(self.request)}
        if context["in_place"]:
            return render(self.request, template, context, status=status)
        return self.page(
            "memories/one.html", {**context, "row": template, "title": self.title}, status=status
        )


class Edit(RowView):
    title = "Edit a memory"

    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        memory = self.memory()
        form = EditForm(initial={"text": memory.text}, auto_id=f"{id}-%s")
        return self.row("memories/edit.html", memory=memory, form=form, version=memory.version)

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        memory, form = self.memory(), EditForm(request.POST, auto_id=f"{id}-%s")
        if "version" in form.errors:
            raise Invalid
        version = form.cleaned_data["version"]
        if form.is_valid():
            try:
                outcome = edit(self.caller, memory.id, {"text": form.cleaned_data["text"]}, version=version)
            except Stale:
                # They now see both texts, so saving again is a choice between them.
                now = self.memory()
                return self.row(
                    "memories/edit.html", status=409, memory=now, form=form, version=now.version, stale=True
                )
            if outcome.proposal is not None:
                return self.go_to(reverse("console:proposal", args=[outcome.proposal.public_id]))
            if outcome.memory is not None:
                return self.saved(outcome.memory)
            form.add_error("text", refusal(outcome))
        return self.row("memories/edit.html", status=422, memory=memory, form=form, version=version)


class Pin(RowView):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        outcome = edit(self.caller, self.memory_id, {"pinned": request.POST.get("pinned") == "true"})
        if outcome.memory is None:
            raise outcome.problem()
        return self.saved(outcome.memory)


class Delete(RowView):
    title = "Delete a memory"

    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        with owner_scope(self.caller.principal_id):
            memory = self.memory()
            quotes = access.evidence_of(self.caller, memory.id).exclude(quote="").count()
            copies = memory.copies.count()
        return self.row(
            "memories/delete.html", memory=memory, copies=copies, earlier=memory.version - 1, quotes=quotes
        )

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        with owner_scope(self.caller.principal_id):
            forget(self.caller, self.memory_id)
            others = access.visible_memories(self.caller).exists()
        if others and is_htmx(request) and not self.on_own_page:
            return self.row("memories/deleted.html")
        return self.back_to_list("Memory deleted.")
