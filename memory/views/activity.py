"""The person's own part of the audit log. Events hold ids, so a text shows only while its memory exists."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse

from accounts.callers import Caller, Right
from audit.models import Event
from memory import access
from memory.events import MemoryEvent
from memory.lifecycle.forget_many import SELECTED, SelectionEvent
from memory.models import Memory, MemoryType
from memory.paging import Page
from memory.templatetags.console import heading_day
from memory.views.activity_words import FAMILIES, KINDS, QUIET, WORDS, Words, detail_of, words_for
from memory.views.base import ConsoleView
from memory.views.wording import Actors
from tenancy.errors import Invalid
from tenancy.scope import owner_scope

PAGE_SIZE = 50
TEXTS_A_LINE = 3
ONE_SITTING = timedelta(minutes=5)


@dataclass(slots=True)
class Line:
    event: Event
    words: Words
    who: str
    memories: list[Memory]

    @property
    def day(self) -> str:
        return heading_day(self.event.occurred_at)

    @property
    def detail(self) -> str:
        return detail_of(self.event)

    @property
    def shown(self) -> list[Memory]:
        """Pinned memories and instructions go with every question, so they say least about this one."""
        standing_last = sorted(
            self.memories, key=lambda each: each.pinned or each.type == MemoryType.INSTRUCTION
        )
        return standing_last[:TEXTS_A_LINE]

    @property
    def more(self) -> int:
        return len(self.memories) - len(self.shown)


def events_of(caller: Caller, kind: str) -> QuerySet[Event]:
    caller.require(Right.INSPECT)
    events = Event.objects.filter(organisation_id=caller.organisation_id, principal_id=caller.principal_id)
    if kind:
        events = events.filter(action__in=[action for action, words in WORDS.items() if words.kind == kind])
    return (
        events.filter(Q(action__in=WORDS) | Q(action__regex=rf"^({'|'.join(FAMILIES)})\."))
        .exclude(action__in=QUIET)
        .exclude(action=MemoryEvent.FORGOTTEN, reason=SELECTED)
        .exclude(action=MemoryEvent.RECALLED, details__contains={"items": 0})
        .order_by("-id")
    )


def _join_lots(events: list[Event]) -> list[Event]:
    """One selection is deleted in lots, and reads as one line."""
    joined: list[Event] = []
    for event in events:
        if joined and event.action == joined[-1].action == SelectionEvent.FORGOTTEN:
            gap = joined[-1].occurred_at - event.occurred_at
            if gap < ONE_SITTING:
                joined[-1].details["count"] += event.details["count"]
                continue
        joined.append(event)
    return joined


def lines_for(caller: Caller, events: list[Event]) -> list[Line]:
    subjects = [event.subject_id for event in events if event.subject_id]
    served: dict[Any, list[UUID]] = dict(
        access.visible_traces(caller).filter(id__in=subjects).values_list("id", "served")
    )
    memories = access.visible_memories(caller).in_bulk(
        {*subjects, *(each for ids in served.values() for each in ids)}
    )
    actors = Actors(caller, (event.actor_id for event in events))
    return [
        Line(
            event,
            words_for(event.action),
            actors.name(event.actor_kind, event.actor_id),
            [memories[key] for key in served.get(event.subject_id, [event.subject_id]) if key in memories],
        )
        for event in _join_lots(events)
    ]


class ActivityQuery(forms.Form):
    kind = forms.ChoiceField(required=False, choices=KINDS)
    cursor = forms.IntegerField(required=False, min_value=1)


class Activity(ConsoleView):
    section = "console:activity"

    def get(self, request: HttpRequest) -> HttpResponse:
        asked = ActivityQuery(request.GET)
        if not asked.is_valid():
            raise Invalid
        kind, cursor = asked.cleaned_data["kind"], asked.cleaned_data["cursor"]
        with owner_scope(self.caller.principal_id):
            events = events_of(self.caller, kind)
            found = list((events.filter(id__lt=cursor) if cursor else events)[: PAGE_SIZE + 1])
            lines = lines_for(self.caller, found[:PAGE_SIZE])
            tokens = access.visible_turns(self.caller).aggregate(
                received=Sum("tokens_received"), counted=Sum("tokens_counted")
            )
        page = Page(found, str(found[PAGE_SIZE - 1].id) if len(found) > PAGE_SIZE else None)
        context = {
            "lines": lines,
            "kinds": KINDS,
            "kind": kind,
            "cursor": cursor,
            "page": page,
            "tokens": tokens,
        }
        return self.page("activity/list.html", context)
