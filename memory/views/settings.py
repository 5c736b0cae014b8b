"""A person's settings. Each section is a form of its own, so saving one never undoes another."""

from datetime import date
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Func, TextField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from accounts.callers import Right
from accounts.categories import SENSITIVE, Category
from accounts.credentials import create_token
from accounts.models import Credential
from accounts.preferences import SettingsChange
from accounts.tokens import access_token, live_tokens, revoke_token
from memory import access
from memory.lifecycle.settings import change_settings
from memory.views.base import ConsoleView
from memory.views.filters import names_in
from memory.views.forms import Day, ExactName, Project
from memory.views.retention_words import sentences_for
from memory.views.zones import known_zones, start_of
from policies.policy import policy_of
from policies.retention.schedule import schedule_of, standing_of
from tenancy.errors import Invalid
from tenancy.ids import parse_id
from tenancy.scope import owner_scope


class PauseForm(forms.Form):
    until = Day(label="Resume by itself on", help_text="Leave empty to stay paused until you resume.")

    def clean_until(self) -> date | None:
        day: date | None = self.cleaned_data["until"]
        if day and day <= timezone.localdate():
            raise forms.ValidationError("Choose a day after today.")
        return day


def _zone_choices() -> list[tuple[str, str]]:
    return [("", "Same as this browser"), *((name, name.replace("_", " ")) for name in sorted(known_zones()))]


class ZoneForm(forms.Form):
    time_zone = forms.ChoiceField(label="Show dates in", required=False, choices=_zone_choices)


class TokenForm(forms.Form):
    name = forms.CharField(
        max_length=100,
        widget=forms.TextInput({"placeholder": "My laptop", "dir": "auto", "autocomplete": "off"}),
    )
    access = forms.ChoiceField(
        label="It may",
        choices=[
            ("full", "Read and change"),
            ("read", "Only read"),
            ("agent", "Recall, suggest and forget"),
        ],
    )
    scope = Project(label="Only in the project", placeholder="All projects")


def _labels(categories: frozenset[str]) -> list[str]:
    return sorted(Category(value).label for value in categories)


class SettingsView(ConsoleView):
    section = "console:settings"

    def show(self, *, status: int = 200, **context: Any) -> HttpResponse:
        caller, profile = self.caller, self.profile
        policy = policy_of(caller.organisation_id, caller.principal_id)
        schedule, groups = schedule_of(caller.organisation_id), standing_of(caller.principal_id).groups
        retention = [rule for rule in schedule.rules if rule.reaches(groups)]
        with owner_scope(caller.principal_id):
            memories = access.visible_memories(caller)
            touched = memories.annotate(each=Func("categories", function="unnest", output_field=TextField()))
            counts = dict(touched.values_list("each").annotate(Count("id")))
            projects = sorted({*names_in(memories, "scope"), *profile.sealed_scopes})
        categories = [
            {"value": value, "label": label, "count": counts.get(value, 0), "sensitive": value in SENSITIVE}
            for value, label in Category.choices
        ]
        until = profile.paused_until if profile.is_paused else None
        shown = {
            "pause_form": PauseForm(initial={"until": until and timezone.localdate(until)}),
            "zone_form": ZoneForm(initial={"time_zone": profile.time_zone}),
            "token_form": TokenForm(),
            "categories": categories,
            "projects": projects,
            "policy": policy,
            "forbidden": _labels(policy.blocked_categories),
            "confirmed": _labels(policy.rules.confirmed_categories - policy.blocked_categories),
            "unasked": _labels(SENSITIVE - policy.rules.confirmed_categories - policy.blocked_categories),
            "channels": sorted(policy.rules.allowed_channels or ()),
            "tokens": live_tokens(caller).filter(connection=None).order_by("-created_at"),
            "may_mint": Right.MINT_TOKENS in caller.rights,
            "trace_days": schedule.days_of_traces,
            "retention": sentences_for(retention),
            "preserves": any(rule.keep_days for rule in retention),
        }
        return self.page("settings/page.html", shown | context, status=status)

    def save(self, change: SettingsChange, message: str) -> HttpResponse:
        change_settings(self.caller, change)
        messages.success(self.request, message)
        return redirect("console:settings")


class Settings(SettingsView):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show()


class PauseUntil(SettingsView):
    def post(self, request: HttpRequest) -> HttpResponse:
        form = PauseForm(request.POST)
        if not form.is_valid():
            return self.show(status=422, pause_form=form)
        day = form.cleaned_data["until"]
        change_settings(self.caller, {"paused": True, "paused_until": day and start_of(day)})
        return redirect("console:settings")


class Categories(SettingsView):
    def post(self, request: HttpRequest) -> HttpResponse:
        ticked = set(request.POST.getlist("blocked"))
        if not ticked <= set(Category.values):
            raise Invalid
        # A box that the organisation has locked isn't sent. The person's own choice outlasts that rule.
        locked = policy_of(self.caller.organisation_id, self.caller.principal_id).blocked_categories
        blocked = ticked | locked.intersection(self.profile.blocked_categories)
        return self.save({"blocked_categories": list(blocked)}, "Categories saved.")


class SealedProjects(SettingsView):
    def post(self, request: HttpRequest) -> HttpResponse:
        try:
            names = [ExactName().clean(name) for name in request.POST.getlist("sealed")]
        except forms.ValidationError:
            raise Invalid from None
        return self.save(
            {"sealed_scopes": [name for name in names if name.strip()]}, "Sealed projects saved."
        )


class TimeZone(SettingsView):
    def post(self, request: HttpRequest) -> HttpResponse:
        form = ZoneForm(request.POST)
        if not form.is_valid():
            return self.show(status=422, zone_form=form)
        return self.save({"time_zone": form.cleaned_data["time_zone"]}, "Time zone saved.")


class NewToken(SettingsView):
    def post(self, request: HttpRequest) -> HttpResponse:
        self.caller.require(Right.MINT_TOKENS)
        form = TokenForm(request.POST)
        if not form.is_valid():
            return self.show(status=422, token_form=form)
        asked = form.cleaned_data
        issued = create_token(
            self.caller,
            name=asked["name"],
            scope=asked["scope"],
            agent=asked["access"] == "agent",
            read_only=asked["access"] == "read",
        )
        # No redirect: the secret would have to wait in a cookie or the session.
        return self.page("settings/new_token.html", {"token": issued.credential, "secret": issued.secret})


class RevokeToken(SettingsView):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        token = access_token(self.caller, parse_id(Credential.PREFIX, id))
        return self.page("settings/revoke_token.html", {"token": token})

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        revoke_token(self.caller, parse_id(Credential.PREFIX, id))
        messages.success(request, "Token revoked.")
        return redirect("console:settings")
