"""Searching the log, and exporting what was found."""

from datetime import date, datetime, time, timedelta
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from accounts.models import Credential, Principal, User
from audit.search import Filters, actions_in
from memory.auditing.exports import export_events
from memory.auditing.log import DENIALS, filters_for, find_events
from memory.auditing.names import ACCOUNT, Names
from memory.templatetags.auditing import spelt_out
from memory.views.staff.access_base import PAGE_SIZE
from memory.views.staff.auditing.base import AuditorPage
from memory.views.submitting import submit
from tenancy.ids import public_id


def _text(label: str, placeholder: str) -> forms.CharField:
    widget = forms.TextInput({"placeholder": placeholder, "autocomplete": "off", "spellcheck": "false"})
    return forms.CharField(label=label, max_length=200, required=False, widget=widget)


def _day(label: str) -> forms.DateField:
    within = [MinValueValidator(date(1970, 1, 2)), MaxValueValidator(date(8999, 1, 1))]
    return forms.DateField(
        label=label, required=False, validators=within, widget=forms.DateInput({"type": "date"})
    )


class SearchForm(forms.Form):
    person = _text("Person", "User id")
    actor = _text("Actor", "User id or key id")
    action = forms.CharField(label="Action", max_length=64, required=False, widget=forms.Select)
    reason = _text("Reason", "Such as secret")
    since = _day("From")
    until = _day("To")
    subject = _text("About", "mem_…, trc_… or any id")
    denied = forms.BooleanField(required=False, widget=forms.HiddenInput)


def _start_of(day: date) -> datetime:
    return datetime.combine(day, time(), timezone.get_current_timezone())


class SearchPage(AuditorPage):
    def filters(self, form: SearchForm) -> Filters | None:
        def read(*, since: date | None, until: date | None, **rest: Any) -> Filters:
            end = _start_of(until + timedelta(days=1)) if until else None
            return filters_for(self.staff, since=_start_of(since) if since else None, until=end, **rest)

        return submit(form, read)

    def show(self, form: SearchForm, filters: Filters | None) -> HttpResponse:
        denied, cursor = form.cleaned_data.get("denied"), self.request.GET.get("cursor")
        actions = {*(DENIALS if denied else actions_in(self.staff.organisation_id)), form["action"].value()}
        choices = [(action, spelt_out(action)) for action in sorted(filter(None, actions))]
        form.fields["action"].widget.choices = [("", "Any"), *choices]
        context = {
            "form": form,
            "tab": "denied" if denied else "events",
            "page": filters and find_events(self.staff, filters, size=PAGE_SIZE, cursor=cursor),
            "cursor": cursor,
            "narrowed": any(value for name, value in form.cleaned_data.items() if name != "denied"),
        }
        return self.page("staff/audit/events.html", context, status=200 if filters else 422)


class Events(SearchPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        form = SearchForm(request.GET.copy())
        filters = self.filters(form)
        if filters and filters.person:
            whom = Names(self.staff.organisation_id, [filters.person]).person(filters.person)
            form.data["person"] = whom.user_id or whom.id  # type: ignore[index]
        return self.show(form, filters)

    def post(self, request: HttpRequest) -> HttpResponse:
        """A user id may be an e-mail address, so it is posted, and only its hash goes in the URL."""
        form = SearchForm(request.POST)
        filters = self.filters(form)
        if filters is None:
            return self.show(form, None)
        asked = dict(form.cleaned_data)
        if filters.person:
            asked["person"] = public_id(Principal.PREFIX, filters.person)
        if isinstance(filters.actor, UUID):
            is_account = User.objects.filter(
                organisation_id=self.staff.organisation_id, id=filters.actor
            ).exists()
            is_key = not is_account and asked["actor"].startswith(Credential.PREFIX)
            asked["actor"] = public_id(Credential.PREFIX if is_key else ACCOUNT, filters.actor)
        query = urlencode({name: value for name, value in asked.items() if value})
        return redirect(f"{reverse('staff:audit')}?{query}".rstrip("?"))


class Export(SearchPage):
    def post(self, request: HttpRequest) -> HttpResponseBase:
        form = SearchForm(request.POST)
        if (filters := self.filters(form)) is None:
            return self.show(form, None)
        return export_events(self.staff, filters, request.POST.get("format", "csv"))
