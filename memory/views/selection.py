"""Deleting many. The asking page carries the very ids that it counted, so nothing newer is swept along."""

import base64
import time
from collections.abc import Iterable, Sequence
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse

from memory import access
from memory.lifecycle.forget_many import forget_lot
from memory.models import Memory
from memory.views.filters import Filters
from memory.views.htmx import is_htmx
from memory.views.memories import MemoriesView, place_of
from tenancy.errors import Invalid
from tenancy.ids import parse_id
from tenancy.scope import owner_scope

SAMPLE = 8
SECONDS_A_STEP = 1
SECONDS_A_STEP_BY_HAND = 20
# What an id takes in the form, with a margin for the other fields.
BYTES_AN_ID = 24


def _pack(ids: Iterable[UUID]) -> str:
    return base64.urlsafe_b64encode(b"".join(each.bytes for each in ids)).decode()


def _unpack(packed: str) -> Sequence[UUID]:
    try:
        data = base64.urlsafe_b64decode(packed)
        return [UUID(bytes=data[start : start + 16]) for start in range(0, len(data), 16)]
    except ValueError:
        raise Invalid from None


class Selection(MemoriesView):
    def post(self, request: HttpRequest) -> HttpResponse:
        filters = Filters(request.POST)
        place = place_of(filters)
        with owner_scope(self.caller.principal_id):
            memories = access.visible_memories(self.caller)
            if "all" in request.POST:
                ids = filters.matching_ids(memories)
            else:
                ticked = [parse_id(Memory.PREFIX, each) for each in request.POST.getlist("ids")]
                ids = list(
                    memories.filter(id__in=ticked).order_by("-created_at").values_list("id", flat=True)
                )
            sample = sorted(memories.filter(id__in=ids[:SAMPLE]), key=lambda memory: ids.index(memory.id))
        if not ids:
            messages.info(request, "Tick the memories to delete first.")
            return redirect(reverse("console:memories") + place)
        taken = ids[: settings.MAX_BODY_BYTES // BYTES_AN_ID]
        context = {
            "count": len(taken),
            "left": len(ids) - len(taken),
            "sample": sample,
            "unshown": len(taken) - len(sample),
            "packed": _pack(taken),
            "place": place,
        }
        return self.page("memories/delete_many.html", context)


class DeleteMany(MemoriesView):
    """Works for a while, then answers with the progress and a form for the rest, which htmx sends at once."""

    def post(self, request: HttpRequest) -> HttpResponse:
        rest = _unpack(request.POST.get("packed", ""))
        try:
            count = forms.IntegerField(min_value=len(rest)).clean(request.POST.get("count"))
        except forms.ValidationError:
            raise Invalid from None
        deadline = time.monotonic() + (SECONDS_A_STEP if is_htmx(request) else SECONDS_A_STEP_BY_HAND)
        while rest := forget_lot(self.caller, rest):
            if time.monotonic() >= deadline:
                context = {
                    "count": count,
                    "done": count - len(rest),
                    "packed": _pack(rest),
                    "place": self.place,
                }
                if is_htmx(request):
                    return render(request, "memories/deleting.html", context)
                return self.page("memories/delete_many.html", context)
        return self.back_to_list(f"{count:,} memor{pluralize(count, 'y,ies')} deleted.")
