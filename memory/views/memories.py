"""The list: adding, searching and filtering. A search is posted, so that its words stay out of URLs."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.models import Principal, Role, User
from memory import access
from memory.paging import page_of
from memory.views.base import ConsoleView
from memory.views.filters import Filters
from memory.views.forms import NewMemoryForm, refusal
from memory.views.htmx import is_htmx
from memory.write.candidates import Result
from memory.write.explicit import remember
from tenancy.scope import owner_scope

PAGE_SIZE = 50


def place_of(filters: Filters, cursor: str | None = None) -> str:
    """The query string that leads back to the same page of the same list."""
    query = urlencode({**filters.chosen, **({"cursor": cursor} if cursor else {})})
    return f"?{query}" if query else ""


class Home(ConsoleView):
    def get(self, request: HttpRequest) -> HttpResponse:
        # An admin who is still alone is trying the product out, and has nothing to oversee.
        people = Principal.objects.filter(
            organisation_id=self.caller.organisation_id, kind=Principal.Kind.PERSON
        )
        others = people.exclude(id=self.profile.id)
        roles = request.user.roles if isinstance(request.user, User) else []
        if Role.ADMIN in roles:
            if others.exists():
                return redirect("staff:overview")
        elif Role.AUDITOR in roles:
            return redirect("staff:review")
        elif Role.EDISCOVERY in roles:
            return redirect("staff:cases")
        with owner_scope(self.caller.principal_id):
            known = access.visible_memories(self.caller).exists()
        return redirect("console:memories" if known else "console:try")


class MemoriesView(ConsoleView):
    section = "console:memories"

    @property
    def cursor(self) -> str | None:
        return self.request.GET.get("cursor") or None

    @property
    def filters(self) -> Filters:
        return Filters({name: value for name, value in self.request.GET.items() if name != "q"})

    @property
    def place(self) -> str:
        return place_of(self.filters, self.cursor)

    def back_to_list(self, message: str) -> HttpResponse:
        messages.success(self.request, message)
        return self.go_to(reverse("console:memories") + place_of(self.filters, self.cursor))

    def listing(self, filters: Filters) -> dict[str, Any]:
        place = place_of(filters, self.cursor)
        found: dict[str, Any] = {"filters": filters, "place": place, "first_place": place_of(filters)}
        with owner_scope(self.caller.principal_id):
            memories = access.visible_memories(self.caller)
            filters.offer(memories)
            if filters.query:
                hits = Paginator(filters.matching_ids(memories), PAGE_SIZE).get_page(
                    self.request.POST.get("page")
                )
                by_id = memories.in_bulk(hits.object_list)
                shown = [by_id[hit] for hit in hits if hit in by_id]
                return found | {"memories": shown, "total": hits.paginator.count, "hits": hits}
            memories = filters.narrow(memories)
            page = page_of(memories, size=PAGE_SIZE, cursor=self.cursor)
            found |= {"memories": page.items, "total": memories.count(), "cursor": self.cursor}
        return found | {"older": page.cursor and place_of(filters, page.cursor)}


class Memories(MemoriesView):
    def get(self, request: HttpRequest) -> HttpResponse:
        listing = self.listing(self.filters)
        if self.cursor and not listing["memories"]:
            return redirect(reverse("console:memories") + listing["first_place"])
        return self.page("memories/list.html", {**listing, "form": NewMemoryForm()})

    def post(self, request: HttpRequest) -> HttpResponse:
        form = NewMemoryForm(request.POST)
        if form.is_valid():
            outcome = remember(self.caller, form.cleaned_data["text"])
            if outcome.proposal is not None:
                return self.go_to(reverse("console:proposal", args=[outcome.proposal.public_id]))
            if outcome.memory is not None:
                new = outcome.result == Result.STORED
                return self.back_to_list("Memory added." if new else "That is already remembered.")
            form.add_error("text", refusal(outcome))
        if is_htmx(request):
            return render(request, "memories/add.html", {"form": form}, status=422)
        return self.page("memories/list.html", {**self.listing(self.filters), "form": form}, status=422)


class Search(MemoriesView):
    def post(self, request: HttpRequest) -> HttpResponse:
        filters = Filters(request.POST)
        if is_htmx(request):
            return render(request, "memories/results.html", {**self.listing(filters), "swapped": True})
        if filters.is_valid() and not filters.query:
            return redirect(reverse("console:memories") + place_of(filters))
        return self.page("memories/list.html", {**self.listing(filters), "form": NewMemoryForm()})
