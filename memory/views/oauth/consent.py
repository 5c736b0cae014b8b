"""The page on which a person lets an app in, or doesn't."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views import View

from accounts.callers import Caller, caller_for_user
from accounts.models import User
from accounts.oauth.connections import credential_of
from accounts.oauth.consent import Ask, allow, read_ask
from accounts.oauth.waiting import drop_ask, keep_ask
from accounts.rates import count_request
from accounts.sessions import name_of
from memory.api.replies import site_url
from memory.views.apps import LimitsForm, projects_of
from memory.views.errors import wants_page
from tenancy.errors import Invalid


class Authorize(View):
    ask: Ask
    user: User
    caller: Caller

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            self.ask = read_ask(request.GET, issuer=site_url(request))
        except Invalid as problem:
            return self.refuse(problem)
        if fault := self.ask.fault:
            return self.refuse(fault, back=self.ask.answer(error=fault.code, error_description=fault.detail))
        # A portal session has no user. It ends within the hour, so it can't grant what would outlast it.
        if not isinstance(request.user, User):
            messages.info(request, "An app is asking to connect. Sign in with your own account to answer.")
            return keep_ask(request, redirect("sign-in"))
        self.user, self.caller = request.user, caller_for_user(request.user)
        count_request(self.caller.principal_id)
        return super().dispatch(request, *args, **kwargs)

    def refuse(self, problem: Invalid, back: str = "") -> HttpResponse:
        """Anyone can register an app, so a redirect with no click would send people wherever they chose."""
        context = {"problem": problem, "back": back, "destination": back and self.ask.destination}
        return drop_ask(render(self.request, "apps/bad_ask.html", context, status=400))

    def show(self, form: LimitsForm, status: int = 200) -> HttpResponse:
        context = {
            "ask": self.ask,
            "form": form,
            "projects": projects_of(self.caller),
            "name": name_of(self.user.principal, self.user),
        }
        return drop_ask(render(self.request, "apps/consent.html", context, status=status))

    def get(self, request: HttpRequest) -> HttpResponse:
        earlier = credential_of(self.user.id, self.ask.application.id)
        return self.show(LimitsForm(app=earlier, may_write=self.ask.to_write))

    def post(self, request: HttpRequest) -> HttpResponse:
        if "allow" not in request.POST:
            return self.leave(self.ask.answer(error="access_denied"))
        form = LimitsForm(request.POST, may_write=self.ask.to_write)
        if not form.is_valid():
            return self.show(form, 422)
        return self.leave(allow(self.caller, self.user, self.ask, **form.limits))

    def leave(self, url: str) -> HttpResponse:
        """A browser gets a page that moves on: the content security policy stops a form's redirect."""
        if wants_page(self.request.headers.get("Accept", ""), htmx=False):
            return render(self.request, "apps/leaving.html", {"url": url, "ask": self.ask})
        return HttpResponse(status=303, headers={"Location": url})
