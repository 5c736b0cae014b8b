"""Listing, adding, editing and deleting. With htmx a row changes in place; without, it gets a page."""

from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from memory import access
from memory.lifecycle.forget import forget
from memory.models import Memory
from memory.paging import page_of
from memory.views.base import ConsoleView, is_htmx
from memory.views.forms import EditForm, NewMemoryForm, refusal
from memory.write.candidates import Result
from memory.write.explicit import edit, remember
from tenancy.errors import Invalid, Stale
from tenancy.ids import parse_id
from tenancy.scope import owner_scope

PAGE_SIZE = 50


class MemoriesView(ConsoleView):
    section = "console:memories"

    @property
    def cursor(self) -> str | None:
        return self.request.GET.get("cursor") or None

    @property
    def place(self) -> str:
        """The query string that leads back to the same page of the list."""
        return f"?{urlencode({'cursor': self.cursor})}" if self.cursor else ""

    def back_to_list(self, message: str) -> HttpResponse:
        messages.success(self.request, message)
        return self.go_to(reverse("console:memories") + self.place)


class Memories(MemoriesView):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.listing(NewMemoryForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        form = NewMemoryForm(request.POST)
        if form.is_valid():
            outcome = remember(self.caller, form.cleaned_data["text"])
            if outcome.proposal is not None:
                return redirect("console:proposal", outcome.proposal.public_id)
            if outcome.memory is not None:
                new = outcome.result == Result.STORED
                return self.back_to_list("Memory added." if new else "That is already remembered.")
            form.add_error("text", refusal(outcome))
        return self.listing(form, status=422)

    def listing(self, form: NewMemoryForm, *, status: int = 200) -> HttpResponse:
        with owner_scope(self.caller.principal_id):
            memories = access.visible_memories(self.caller)
            page, total = page_of(memories, size=PAGE_SIZE, cursor=self.cursor), memories.count()
        if self.cursor and not page.items and not form.is_bound:
            return redirect("console:memories")
        context = {"form": form, "page": page, "total": total, "cursor": self.cursor, "place": self.place}
        return self.page("memories/list.html", context, status=status)


class RowView(MemoriesView):
    title = "Memory"

    @property
    def memory_id(self) -> UUID:
        return parse_id(Memory.PREFIX, self.kwargs["id"])

    def memory(self) -> Memory:
        with owner_scope(self.caller.principal_id):
            return access.access_memory(self.caller, self.memory_id)

    def row(self, template: str, *, status: int = 200, **context: Any) -> HttpResponse:
        context |= {"place": self.place, "in_place": is_htmx(self.request)}
        if context["in_place"]:
            return render(self.request, template, context, status=status)
        return self.page(
            "memories/one.html", {**context, "row": template, "title": self.title}, status=status
        )


class OneMemory(RowView):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        return self.row("memories/row.html", memory=self.memory(), alone=is_htmx(request))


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
            if outcome.memory is not None and is_htmx(request):
                return self.row("memories/row.html", memory=outcome.memory, alone=True, saved=True)
            if outcome.memory is not None:
                return self.back_to_list("Memory saved.")
            form.add_error("text", refusal(outcome))
        return self.row("memories/edit.html", status=422, memory=memory, form=form, version=version)


class Delete(RowView):
    title = "Delete a memory"

    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        with owner_scope(self.caller.principal_id):
            memory = self.memory()
            quotes = access.evidence_of(self.caller, memory.id).exclude(quote="").count()
        return self.row("memories/delete.html", memory=memory, earlier=memory.version - 1, quotes=quotes)

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        with owner_scope(self.caller.principal_id):
            forget(self.caller, self.memory_id)
            total = access.visible_memories(self.caller).count()
        if total and is_htmx(request):
            return self.row("memories/deleted.html", total=total)
        return self.back_to_list("Memory deleted.")
