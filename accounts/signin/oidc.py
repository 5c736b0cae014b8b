"""allauth speaks OpenID Connect. This gives it each organisation's provider, and decides who has arrived."""

from typing import Any
from uuid import UUID

import requests
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.encryption import decrypt
from accounts.invitations import accept, account_id_for, invitation_by_id
from accounts.models import IdentityProvider, User
from accounts.sessions import find_caller, sign_in
from accounts.signin.outbound import guarded_session
from accounts.signin.providers import SECRET_PURPOSE, connect, user_at
from tenancy.errors import NotFound, Problem, Refused
from tenancy.scope import owner_scope

FAILED = "Single sign-on didn’t work. Try again, or ask your organisation’s admin."


def turn_back(request: HttpRequest, message: str = FAILED) -> HttpResponse:
    messages.error(request, message)
    return redirect("account" if request.user.is_authenticated else "sign-in")


class SingleSignOnAdapter(DefaultSocialAccountAdapter):
    def list_apps(
        self, request: HttpRequest, provider: str | None = None, client_id: str | None = None
    ) -> list[SocialApp]:
        """allauth's id for a provider is its organisation's slug."""
        return [_app(found) for found in _providers().filter(organisation__slug=provider)]

    def get_provider(self, request: HttpRequest, provider: str, client_id: str | None = None) -> Any:
        """Once a request, so that the issuer that is checked is the issuer that is matched."""
        kept = request.__dict__.setdefault("sso_providers", {})
        if provider not in kept:
            kept[provider] = super().get_provider(request, provider, client_id)
        return kept[provider]

    def get_requests_session(self) -> requests.Session:
        return guarded_session()

    def on_authentication_error(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        raise ImmediateHttpResponse(turn_back(request))

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """Always answers, so that allauth never goes on to match an address or to open an account."""
        try:
            response = _arrive(request, sociallogin)
        except NotFound:
            response = turn_back(request)
        except Problem as problem:
            response = turn_back(request, problem.detail)
        raise ImmediateHttpResponse(response)


def _providers() -> Any:
    return IdentityProvider.objects.select_related("organisation")


def _app(provider: IdentityProvider) -> SocialApp:
    app = SocialApp(
        provider="openid_connect",
        provider_id=provider.organisation.slug,
        name=provider.name,
        client_id=provider.client_id,
        secret=decrypt(provider.encrypted_secret, SECRET_PURPOSE) or "",
        settings={
            "server_url": provider.issuer.rstrip("/") + "/.well-known/openid-configuration",
            # ID tokens are checked against the issuer that was saved, whatever the provider says later.
            "openid_configuration_overrides": {"issuer": provider.issuer},
            "oauth_pkce_enabled": True,
            "fetch_userinfo": False,
            "scope": ["openid", "profile"],
        },
    )
    app.stands_for = provider
    return app


def _arrive(request: HttpRequest, login: SocialLogin) -> HttpResponse:
    provider: IdentityProvider = login.provider.app.stands_for
    claims, purpose = login.account.extra_data.get("id_token", {}), login.state.get("data") or {}
    subject = claims.get("sub")
    if not (isinstance(subject, str) and subject.isprintable() and claims.get("iss") == provider.issuer):
        raise NotFound
    if "user" in purpose:
        if not (isinstance(request.user, User) and request.user.id.hex == purpose["user"]):
            raise NotFound
        connect(request.user, provider, subject)
        messages.success(request, "Single sign-on is connected.")
        return redirect("account")
    if "invitation" in purpose:
        invitation, visitor = invitation_by_id(UUID(purpose["invitation"])), find_caller(request)
        name = "".join(filter(str.isprintable, str(claims.get("name") or "")))[:200]
        with owner_scope(account_id_for(invitation)[0]):
            connect(accept(invitation, visitor, name=name, password=None), provider, subject)
    user = user_at(provider, subject)
    if user is None:
        raise Refused(
            "No account is connected to that identity. Use your invitation, or sign in another way and "
            "connect single sign-on on your account page."
        )
    return sign_in(request, user)
