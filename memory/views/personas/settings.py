"""A persona's name, managers and tokens, and deleting it."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.callers import Right
from accounts.credentials import create_token
from accounts.models import Credential, Principal
from accounts.tokens import live_tokens, revoke_token
from memory.lifecycle.erasure import erase, holdings_of
from memory.personas.managers import add_manager, managers_of, remove_manager, rename
from memory.views.erasure import EraseForm, receipt_url
from memory.views.personas.base import SECTION, PersonaPage
from memory.views.personas.forms import ManagerForm, NameForm, TokenForm
from memory.views.submitting import submit
from tenancy.ids import parse_id


class SettingsPage(PersonaPage):
    tab = "Settings"

    def show(self, *, status: int = 200, **forms: Any) -> HttpResponse:
        context = {
            "name_form": NameForm(initial={"name": self.persona.name}),
            "manager_form": ManagerForm(),
            "token_form": TokenForm(auto_id="token_%s"),
            "managers": list(managers_of(self.manager)),
            "tokens": live_tokens(self.manager).order_by("-created_at"),
            "may_mint": Right.MINT_TOKENS in self.manager.rights,
        }
        return self.render("settings", status=status, **context | forms)

    def done(self, message: str) -> HttpResponse:
        messages.success(self.request, message)
        return redirect(self.url("persona-settings"))


class Settings(SettingsPage):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        return self.show()

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        submit(form := NameForm(request.POST), partial(rename, self.manager))
        return self.show(status=422, name_form=form) if form.errors else self.done("Name saved.")


class Managers(SettingsPage):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        if "remove" in request.POST:
            remove_manager(self.manager, leaving := parse_id(Principal.PREFIX, request.POST["remove"]))
            return redirect(SECTION) if leaving == self.caller.principal_id else self.done("Manager removed.")
        if submit(form := ManagerForm(request.POST), partial(add_manager, self.manager)):
            return self.done("Manager added.")
        return self.show(status=422, manager_form=form)


class Tokens(SettingsPage):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        if "revoke" in request.POST:
            revoke_token(self.manager, parse_id(Credential.PREFIX, request.POST["revoke"]))
            return self.done("Token revoked.")
        self.manager.require(Right.MINT_TOKENS)
        form = TokenForm(request.POST, auto_id="token_%s")
        if issued := submit(form, partial(create_token, self.manager)):
            # No redirect: the secret would have to wait in a cookie or the session.
            return self.render("new_token", token=issued.credential, secret=issued.secret)
        return self.show(status=422, token_form=form)


class Delete(SettingsPage):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        return self.render("delete", form=EraseForm(), holdings=holdings_of(self.manager))

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        if erasure := submit(form := EraseForm(request.POST), lambda confirmation: erase(self.manager)):
            return redirect(receipt_url(erasure))
        return self.render("delete", status=422, form=form, holdings=holdings_of(self.manager))
