"""A user's own account: name and address, and the ways in which they sign in."""

from functools import partial

from allauth.account.internal.flows.reauthentication import raise_if_reauthentication_required
from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.mail import can_send_mail
from accounts.models import Identity, IdentityProvider, User
from accounts.signin.account import change_details
from accounts.signin.providers import disconnect
from accounts.views.forms import DetailsForm
from accounts.views.sso import leave_for
from memory.views.base import ConsoleView
from memory.views.submitting import submit
from tenancy.errors import Forbidden, NotFound


class AccountPage(ConsoleView):
    section = "account"
    user: User

    def admit(self) -> None:
        if not isinstance(self.request.user, User):
            raise Forbidden
        self.user = self.request.user

    def require_fresh_sign_in(self) -> None:
        """A browser that was left open must not be enough to add a way in."""
        raise_if_reauthentication_required(self.request, app="allauth.account")

    def provider(self) -> IdentityProvider | None:
        return IdentityProvider.objects.filter(organisation_id=self.user.organisation_id).first()


class Account(AccountPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show(DetailsForm(initial={"name": self.user.name, "email": self.user.email}))

    def post(self, request: HttpRequest) -> HttpResponse:
        form = DetailsForm(request.POST)
        if form.is_valid() and form.cleaned_data["email"].lower() != self.user.email:
            self.require_fresh_sign_in()
        if submit(form, partial(change_details, self.user)):
            messages.success(request, "Saved.")
            return redirect("account")
        return self.show(form, status=422)

    def show(self, form: DetailsForm, status: int = 200) -> HttpResponse:
        steps = {step.type: step for step in Authenticator.objects.filter(user=self.user)}
        recovery, provider = steps.get(Authenticator.Type.RECOVERY_CODES), self.provider()
        context = {
            "form": form,
            "account": self.user,
            "two_step": steps.get(Authenticator.Type.TOTP),
            "codes_left": len(recovery.wrap().get_unused_codes()) if recovery else 0,
            "provider": provider,
            "connected": provider
            and Identity.objects.filter(user=self.user, issuer=provider.issuer).exists(),
            "can_send_mail": can_send_mail(),
        }
        return self.page("accounts/account.html", context, status=status)


class SingleSignOn(AccountPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        self.require_fresh_sign_in()
        if "disconnect" in request.POST:
            disconnect(self.user)
            messages.success(request, "Single sign-on is disconnected.")
            return redirect("account")
        provider = self.provider()
        if provider is None:
            raise NotFound
        return leave_for(request, provider, user=self.user.id.hex)
