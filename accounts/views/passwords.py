"""allauth's pages for passwords and the second step, with what Memsteward adds to them."""

from typing import Any, ClassVar

from allauth.account import views as passwords
from allauth.mfa.base import views as codes
from allauth.mfa.recovery_codes import views as recovery
from allauth.mfa.totp import views as totp
from django.contrib.auth.mixins import LoginRequiredMixin
from django.db import transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.generic import FormView

from accounts.events import AccountEvent
from accounts.mail import can_send_mail
from accounts.models import IdentityProvider, User
from accounts.signin import account


class SignIn(passwords.LoginView):
    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return {**super().get_context_data(**kwargs), "has_sso": IdentityProvider.objects.exists()}


class SecondStep(codes.AuthenticateView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # allauth takes a post with no code for one from a security key.
        if request.method == "POST" and "code" not in request.POST:
            return redirect("mfa_authenticate")
        response: HttpResponseBase = super().dispatch(request, *args, **kwargs)
        return response


class AskForReset(passwords.PasswordResetView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not can_send_mail():
            return render(request, "accounts/no_mail.html")
        response: HttpResponseBase = super().dispatch(request, *args, **kwargs)
        return response


class Reset(passwords.PasswordResetFromKeyView):
    success_url = reverse_lazy("sign-in")


class Logged(LoginRequiredMixin, FormView):
    """The change and its audit event commit together."""

    event: ClassVar[AccountEvent]

    def form_valid(self, form: Form) -> HttpResponse:
        assert isinstance(self.request.user, User)
        with transaction.atomic():
            account.log(self.event, self.request.user)
            return super().form_valid(form)


class TurnOnSecondStep(Logged, totp.ActivateTOTPView):
    event = AccountEvent.SECOND_STEP_ON


class TurnOffSecondStep(Logged, totp.DeactivateTOTPView):
    event = AccountEvent.SECOND_STEP_OFF


class NewRecoveryCodes(Logged, recovery.GenerateRecoveryCodesView):
    event = AccountEvent.RECOVERY_CODES_REPLACED
