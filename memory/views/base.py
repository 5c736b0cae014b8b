"""What every signed-in page shares: the caller, the rate limit and the shell around it."""

from typing import Any, ClassVar

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views import View

from accounts.callers import Caller
from accounts.denials import log_denial
from accounts.models import Principal, Profile
from accounts.preferences import read_settings
from accounts.rates import count_request
from accounts.sessions import caller_for_request, name_of
from memory.access import visible_conflicts, visible_proposals
from memory.incidents.notices import unread_notices
from memory.views.htmx import is_htmx
from memory.views.navigation import entries_for
from memory.views.submitting import noting_denials
from memory.views.zones import zone_for
from policies.policy import policy_of
from tenancy.errors import Forbidden
from tenancy.scope import owner_scope


class ConsoleView(View):
    """A `Problem` that a view lets through becomes an error page, in memsteward.middleware."""

    # The route of the sidebar entry that this page belongs under.
    section: ClassVar[str] = ""
    caller: Caller
    profile: Profile

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self.caller = caller_for_request(request)
        count_request(self.caller.principal_id)
        with noting_denials(self._log_denial):
            self.admit()
            self.profile = read_settings(self.caller)
            with timezone.override(zone_for(self.profile, request)):
                return super().dispatch(request, *args, **kwargs)

    def _log_denial(self, refusal: Forbidden) -> None:
        request, caller = self.request, self.caller
        assert request.resolver_match is not None
        log_denial(
            refusal,
            caller.actor,
            principal=caller.principal_id,
            wanted=self.kwargs.get("id"),
            route=request.resolver_match.view_name,
            method="post" if request.method == "POST" else "get",
        )

    def admit(self) -> None:
        """Raise if this caller may not see the page. Everyone may see their own memory."""

    def page(self, template: str, context: dict[str, Any], *, status: int = 200) -> HttpResponse:
        """Render a template that extends layouts/shell.html."""
        principal = Principal.objects.select_related("organisation").get(id=self.caller.principal_id)
        shell = {
            "name": name_of(principal, self.request.user),
            "organisation": principal.organisation.name,
            "profile": self.profile,
            "memory_off": not policy_of(principal.organisation_id, principal.id).rules.enabled,
            "waiting": self.waiting(),
            "navigation": entries_for(self.request.user),
            "current": self.section,
            # A page that answers a POST may have no GET to come back to.
            "here": self.request.get_full_path()
            if self.request.method == "GET"
            else reverse(self.section or "home"),
        }
        return render(self.request, template, {**context, "shell": shell}, status=status)

    def waiting(self) -> int:
        """How many things in the inbox want an answer."""
        with owner_scope(self.caller.principal_id):
            return sum(
                rows(self.caller).count() for rows in (visible_proposals, visible_conflicts, unread_notices)
            )

    def go_to(self, url: str) -> HttpResponse:
        """htmx would follow a plain redirect and put the whole page where the fragment belongs."""
        if is_htmx(self.request):
            return HttpResponse(status=204, headers={"HX-Redirect": url})
        return redirect(url)
