"""Narrowing the list of memories. Filters may go in a URL; what a person searches for never does."""

from datetime import date
from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.db.models import Q, QuerySet
from django.db.models.functions import Least

from accounts.categories import Category
from memory.models import Memory, MemoryType, Status
from memory.models.memories import has_status
from memory.recall.retrieve import search_memories
from memory.views.forms import Day, ExactName
from memory.views.wording import channel_name
from memory.views.zones import end_of, start_of

STATUSES = [
    ("", "Any status"),
    (Status.ACTIVE, "In use"),
    (Status.SUPERSEDED, "Replaced"),
    (Status.EXPIRED, "Expired"),
    (Status.QUARANTINED, "Set aside"),
    ("pinned", "Pinned"),
]
# No project can have this name, since a blank one is refused.
NO_PROJECT = " "


def names_in(memories: QuerySet[Memory], column: str) -> list[str]:
    return list(memories.exclude(**{column: None}).order_by(column).values_list(column, flat=True).distinct())


class Filters(forms.Form):
    q = forms.CharField(
        label="Search your memories",
        required=False,
        max_length=settings.MAX_QUERY_CHARS,
        widget=forms.SearchInput(
            {"placeholder": "Search by meaning or by word…", "dir": "auto", "autocomplete": "off"}
        ),
    )
    type = forms.ChoiceField(required=False, choices=[("", "Any type"), *MemoryType.choices])
    category = forms.ChoiceField(
        required=False, choices=[("", "Any category"), *sorted(Category.choices, key=lambda pair: pair[1])]
    )
    project = ExactName(widget=forms.Select)
    channel = ExactName(widget=forms.Select)
    status = forms.ChoiceField(required=False, choices=STATUSES)
    since = Day(label="From")
    until = Day(label="To")

    def offer(self, memories: QuerySet[Memory]) -> None:
        """List the person's own projects and channels, and the chosen one even if nothing is left in it."""
        chosen = self.chosen
        projects = {*names_in(memories, "scope"), chosen.get("project", NO_PROJECT)} - {NO_PROJECT}
        channels = {*names_in(memories, "channel"), chosen.get("channel", "")} - {""}
        self.fields["project"].widget.choices = [
            ("", "Any project"),
            (NO_PROJECT, "In no project"),
            *((name, name) for name in sorted(projects)),
        ]
        self.fields["channel"].widget.choices = [
            ("", "Any channel"),
            *((name, channel_name(name)) for name in sorted(channels)),
        ]

    @property
    def chosen(self) -> dict[str, Any]:
        """The valid filters that are set, without the search."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value and name != "q"}

    @property
    def query(self) -> str:
        self.is_valid()
        return str(self.cleaned_data.get("q", ""))

    def narrow(self, memories: QuerySet[Memory]) -> QuerySet[Memory]:
        """A filter that can't be read matches nothing, so "delete all" never takes more than was meant."""
        if not self.is_valid():
            return memories.none()
        chosen = self.chosen
        memories = memories.filter(
            **{name: chosen[name] for name in ("type", "category", "channel") if name in chosen}
        )
        if project := chosen.get("project"):
            memories = memories.filter(scope=None if project == NO_PROJECT else project)
        if status := chosen.get("status"):
            memories = (
                memories.filter(pinned=True) if status == "pinned" else memories.filter(has_status(status))
            )
        return _between(memories, chosen.get("since"), chosen.get("until"))

    def matching_ids(self, memories: QuerySet[Memory]) -> list[UUID]:
        """Best first if there is a search, and otherwise newest first."""
        memories = self.narrow(memories).order_by("-created_at", "-id")
        if not self.query or self.errors:
            return list(memories.values_list("id", flat=True))
        # Ranking works on whole words, but a person also types half of one, or a common one.
        literal = dict.fromkeys(memories.filter(text__icontains=self.query).values_list("id", flat=True))
        ranked = search_memories(memories.order_by(), self.query)
        labelled = memories.filter(_labelled(self.query)).values_list("id", flat=True)
        unused = set(memories.exclude(has_status(Status.ACTIVE)).values_list("id", flat=True))
        found = dict.fromkeys([*ranked, *literal, *labelled])
        return sorted(found, key=lambda each: (each not in literal, each in unused))


def _labelled(query: str) -> Q:
    """A row shows its category and project, so a person expects "family" to find "Family and friends"."""
    wanted = query.casefold()
    named = [
        value
        for value, label in Category.choices
        if wanted in (value, label.casefold(), *set(label.casefold().split()) - {"and", "about", "you"})
    ]
    return Q(category__in=named) | Q(scope__iexact=query)


def _between(memories: QuerySet[Memory], since: date | None, until: date | None) -> QuerySet[Memory]:
    """By the date that a row shows: when it was first said."""
    memories = memories.alias(said=Least("stated_at", "created_at"))
    if since:
        memories = memories.filter(said__gte=start_of(since))
    return memories.filter(said__lte=end_of(until)) if until else memories
