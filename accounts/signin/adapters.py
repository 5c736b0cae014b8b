"""Where allauth's passwords and second step meet Memsteward's users, sessions, mail and audit log."""

import logging
import threading
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.crypto import get_random_string, salted_hmac

from accounts import mail
from accounts.encryption import decrypt, encrypt
from accounts.events import AccountEvent
from accounts.models import User
from accounts.oauth.waiting import waiting_ask_url
from accounts.sessions import note_sign_in, signed_in_just_now
from accounts.signin import account
from tenancy.actor import Actor

logger = logging.getLogger(__name__)

SECOND_STEP_PURPOSE = "second step"
# allauth's other messages are dropped: some name the user, and a flash message is kept in a cookie.
_MESSAGES = {
    "account/messages/password_changed.txt": "Your password is changed. Your other sessions have ended.",
    "account/messages/password_set.txt": "Your password is set.",
    "mfa/messages/totp_activated.txt": "Two-step sign-in is on.",
    "mfa/messages/totp_deactivated.txt": "Two-step sign-in is off.",
}


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": "That e-mail address and password don’t match an account.",
        "too_many_login_attempts": "Too many failed attempts. Wait five minutes, then try again.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def is_ajax(self, request: HttpRequest) -> bool:
        return False

    def get_login_stages(self) -> list[str]:
        return ["allauth.mfa.stages.AuthenticateStage"]

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        note_sign_in(request)
        account.log(AccountEvent.SIGNED_IN, user)

    def get_login_redirect_url(self, request: HttpRequest) -> str:
        return waiting_ask_url(request) or reverse("home")

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        messages.error(request, "This account has been deactivated. Ask your organisation’s admin.")
        return redirect("sign-in")

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        if user := User.objects.filter(email=credentials.get("email", "")).first():
            actor = Actor.system(user.organisation_id)
            account.log(AccountEvent.SIGN_IN_FAILED, user, actor=actor, reason="password")

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """allauth's key holds the Host header, so each other port or name would get attempts of its own."""
        return salted_hmac("attempts", credentials.get("email", "").lower(), algorithm="sha256").hexdigest()

    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        """Someone with neither a password nor a second step has nothing to be asked for."""
        return not signed_in_just_now(self.request) and bool(
            self.get_reauthentication_methods(self.request.user)
        )

    def reauthenticate(self, user: User, password: str) -> bool:
        """allauth would look the user up by an address, which they may not have."""
        self.pre_authenticate(self.request, email=user.email or user.id.hex)
        if correct := user.check_password(password):
            self._rollback_login_failed_rl_usage()
        return correct

    def set_password(self, user: User, password: str) -> None:
        account.set_password(user, password)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def get_reset_password_from_key_url(self, key: str) -> str:
        """From the configured address, never from the request's Host header."""
        user, _, token = key.partition("-")
        return settings.SITE_URL + reverse("account_reset_password_from_key", args=[user, token])

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        """In the background, or the time of the answer would tell who has an account."""
        account.log(AccountEvent.RESET_REQUESTED, user, actor=Actor.system(user.organisation_id))
        message = mail.compose("reset", email, {"url": context["password_reset_url"]})
        threading.Thread(target=mail.send, args=(message,), daemon=True).start()

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        if message_template in _MESSAGES:
            messages.success(request, _MESSAGES[message_template])


class SecondStepAdapter(DefaultMFAAdapter):
    error_messages = DefaultMFAAdapter.error_messages | {
        "incorrect_code": "That code is wrong, has expired or has been used."
    }

    def encrypt(self, text: str) -> str:
        return encrypt(text, SECOND_STEP_PURPOSE)

    def decrypt(self, encrypted_text: str) -> str:
        secret = decrypt(encrypted_text, SECOND_STEP_PURPOSE)
        if secret is None:
            logger.error("A second step was set up under another secret key. Use `sign-in-link --reset`.")
            # Valid base32 that no app has, so that every code is refused.
            return get_random_string(32, "ABCDEFGHIJKLMNOP")
        return secret
