"""Everyone's counts and state, and what an admin may do to one person's memory."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.models import Principal
from accounts.people import access_person, people_of
from memory.lifecycle.oversight import (
    deadline_of,
    forget_as_admin,
    open_erasures,
    set_admin_pause,
    summary_of,
)
from memory.models import Memory
from memory.views.staff.access_base import AccessPage, AuditedPage
from memory.views.staff.access_forms import PersonForm
from memory.views.staff.accounts import PersonFinder
from tenancy.errors import NotFound
from tenancy.ids import parse_id


class People(PersonFinder):
    section = "staff:people"

    def show(self, form: PersonForm) -> HttpResponse:
        listing = self.paged(people_of(self.staff))
        rows = [(person, summary_of(person)) for person in listing["page"].items]
        return self.render("people", form, rows=rows, **listing)


class OpenErasures(AuditedPage):
    section = "staff:erasures"

    def get(self, request: HttpRequest) -> HttpResponse:
        listing = self.paged(open_erasures(self.staff))
        rows = [(erasure, deadline_of(erasure)) for erasure in listing["page"].items]
        return self.render("open_erasures", rows=rows, **listing)


class Pause(AccessPage):
    paused = True

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        set_admin_pause(self.staff, parse_id(Principal.PREFIX, id), paused=self.paused)
        messages.success(
            request, "Their memory is paused." if self.paused else "The admin’s pause is lifted."
        )
        return redirect("staff:account", id)


class Resume(Pause):
    paused = False


class Forget(AccessPage):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        person = access_person(self.staff, parse_id(Principal.PREFIX, id))
        try:
            memory_id = parse_id(Memory.PREFIX, request.POST.get("memory_id", "").strip())
            forget_as_admin(self.staff, person.id, memory_id)
            messages.success(request, "The memory is deleted. Their Activity page says so.")
        except NotFound:
            messages.error(request, "Memory id: this person has no memory with that id.")
        return redirect("staff:account", id)
