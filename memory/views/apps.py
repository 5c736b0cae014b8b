"""Connected apps: the assistants that a person has let in, and what each may do."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.callers import Caller, Right
from accounts.limits import access_app, apps_of, limit_app
from accounts.models import Credential
from accounts.tokens import revoke_token
from memory.access import visible_memories
from memory.views.base import ConsoleView
from memory.views.filters import names_in
from memory.views.forms import Project
from tenancy.errors import Forbidden
from tenancy.ids import parse_id
from tenancy.scope import owner_scope

_ACCESS = {
    "write": ("Recall, suggest and forget", "What is sensitive or doubtful waits in your inbox."),
    "read": ("Only recall", "It can read your memories, and change nothing."),
}


class LimitsForm(forms.Form):
    access = forms.ChoiceField()
    project = Project(
        label="Only in the project",
        placeholder="All projects",
        help_text="It sees no other project. Memories with none still reach it, unless you seal this one.",
    )

    def __init__(self, data: Any = None, *, app: Credential | None = None, may_write: bool) -> None:
        read_only = not may_write or (app is not None and app.read_only)
        super().__init__(
            data, initial={"access": "read" if read_only else "write", "project": app and app.scope}
        )
        self.options = [(value, *words) for value, words in _ACCESS.items() if may_write or value == "read"]
        self.fields["access"] = forms.ChoiceField(choices=[option[:2] for option in self.options])

    @property
    def limits(self) -> dict[str, Any]:
        return {"read_only": self.cleaned_data["access"] == "read", "scope": self.cleaned_data["project"]}


def projects_of(caller: Caller) -> list[str]:
    with owner_scope(caller.principal_id):
        return names_in(visible_memories(caller), "scope")


class Apps(ConsoleView):
    section = "console:apps"

    def get(self, request: HttpRequest) -> HttpResponse:
        context = {
            "apps": apps_of(self.caller).order_by("-created_at"),
            "may_mint": Right.MINT_TOKENS in self.caller.rights,
        }
        return self.page("apps/list.html", context)


class AppView(ConsoleView):
    section = "console:apps"

    def find(self) -> Credential:
        return access_app(self.caller, parse_id(Credential.PREFIX, self.kwargs["id"]))


class OneApp(AppView):
    def form(self, app: Credential, data: Any = None) -> LimitsForm:
        return LimitsForm(
            data, app=app, may_write=not hasattr(app, "connection") or app.connection.asked_to_write
        )

    def show(self, app: Credential, form: LimitsForm, status: int = 200) -> HttpResponse:
        context = {"app": app, "form": form, "projects": projects_of(self.caller)}
        return self.page("apps/one.html", context, status=status)

    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        app = self.find()
        return self.show(app, self.form(app))

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        app = self.find()
        form = self.form(app, request.POST)
        if not form.is_valid():
            return self.show(app, form, 422)
        try:
            limit_app(self.caller, app.id, **form.limits)
        except Forbidden:
            form.add_error(
                None, "You came through an app’s link, so you can take access away but not give more."
            )
            return self.show(app, form, 403)
        messages.success(request, "Saved. It applies from the app’s next request.")
        return redirect("console:apps")


class Disconnect(AppView):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        return self.page("apps/disconnect.html", {"app": self.find()})

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        revoke_token(self.caller, self.find().id)
        messages.success(request, "Access revoked.")
        return redirect("console:apps")
