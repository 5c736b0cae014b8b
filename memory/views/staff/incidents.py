"""Poisoning incidents: selecting and counting, quarantining, and then restoring or purging."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from accounts.callers import Staff
from accounts.models import Credential, Principal, Role
from accounts.views.forms import Line
from memory.incidents import manage
from memory.incidents.exposure import exposures
from memory.incidents.selection import Preview, draft_incident, preview
from memory.models import Import, Incident
from memory.views.staff.access_base import PAGE_SIZE, AuditedPage
from memory.views.submitting import submit
from tenancy.errors import Invalid, Refused, Stale
from tenancy.ids import parse_id, public_id

STEPS = {
    "quarantine": Incident.Status.QUARANTINING,
    "restore": Incident.Status.RESTORING,
    "purge": Incident.Status.PURGING,
}


def _line(label: str, help_text: str = "") -> Line:
    return Line(label=label, help_text=help_text, max_length=200, required=False)


def _moment(label: str) -> forms.DateTimeField:
    return forms.DateTimeField(
        label=label, required=False, widget=forms.DateTimeInput({"type": "datetime-local"})
    )


class SelectionForm(forms.Form):
    name = Line(label="Name", max_length=200, help_text="For staff. The owners don’t see it.")
    key = forms.ChoiceField(label="Written with the key", required=False)
    token = _line("Or with the token", "Its id, key_…, from the audit log.")
    channel = _line("Channel", "As the app sent it, such as chat or email.")
    import_id = _line("Import", "Its id, imp_…")
    conversation_id = _line("Conversation id")
    user_id = _line("Only this person", "Their user id. Two people can have the same conversation id.")
    since = _moment("Stored from")
    until = _moment("Stored before")

    def __init__(self, staff: Staff, data: Any = None) -> None:
        super().__init__(data)
        keys = Credential.objects.filter(organisation_id=staff.organisation_id, kind=Credential.Kind.SERVICE)
        choices = [
            (key.public_id, f"{key.name} ({key.hint}…{'' if key.is_live else ', ended'})")
            for key in keys.order_by("name", "created_at")
        ]
        self.fields["key"].choices = [("", "Any key"), *choices]  # type: ignore[attr-defined]
        self.fields["until"].help_text = f"Times are in {timezone.get_current_timezone_name()}."

    def clean(self) -> dict[str, Any]:
        asked = self.cleaned_data
        if token := asked.pop("token", ""):
            if asked.get("key"):
                raise forms.ValidationError("Give a key or a token, not both.")
            asked["key"] = token
        return asked

    @property
    def as_typed(self) -> str:
        return repr([self.data.get(name, "") for name in self.fields if name != "name"])


class IncidentPage(AuditedPage):
    section = "staff:incidents"

    def incident(self, id: str) -> Incident:
        return manage.access_incident(self.staff, parse_id(Incident.PREFIX, id))

    def show(self, name: str, *, status: int = 200, **context: Any) -> HttpResponse:
        context["is_admin"] = Role.ADMIN in self.staff.roles
        return self.page(f"staff/incidents/{name}.html", context, status=status)


class Incidents(IncidentPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show("list", **self.paged(manage.incidents_of(self.staff)))


class NewIncident(IncidentPage):
    roles = (Role.ADMIN,)

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show("new", form=SelectionForm(self.staff))

    def post(self, request: HttpRequest) -> HttpResponse:
        """Only a selection that was previewed as it stands is quarantined."""
        form = SelectionForm(self.staff, request.POST)
        result = submit(form, partial(self.act, previewed=request.POST.get("previewed") == form.as_typed))
        if isinstance(result, Incident):
            return redirect("staff:incident", result.public_id)
        return self.show("new", form=form, found=result, status=422 if form.errors else 200)

    def act(self, *, previewed: bool, name: str, **selection: Any) -> Incident | Preview:
        draft = draft_incident(self.staff, **selection)
        return manage.open_incident(self.staff, draft, name=name) if previewed else preview(self.staff, draft)


class OneIncident(IncidentPage):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        incident = self.incident(id)
        return self.show(
            "incident",
            incident=incident,
            key=Credential.objects.filter(id__in=[incident.key_id]).first(),
            person=Principal.objects.filter(id__in=[incident.person_id]).first(),
            import_id=incident.import_id and public_id(Import.PREFIX, incident.import_id),
            **self.paged(incident.notices.all()),
        )

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        incident, step = self.incident(id), STEPS.get(request.POST.get("step", ""))
        if step is None:
            raise Invalid
        try:
            manage.take_step(self.staff, incident.id, step)
        except (Refused, Stale) as problem:
            messages.error(request, problem.detail)
        else:
            if step == Incident.Status.QUARANTINING:
                messages.success(request, "Whatever else matches is added to the quarantine.")
        return redirect("staff:incident", id)


class Conversations(IncidentPage):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        incident, cursor = self.incident(id), request.GET.get("cursor")
        page = exposures(self.staff, incident.id, size=PAGE_SIZE, cursor=cursor)
        return self.show("conversations", incident=incident, page=page, cursor=cursor)


class ConfirmPurge(IncidentPage):
    roles = (Role.ADMIN,)

    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        return self.show("purge", incident=self.incident(id))
