"""An organisation's OpenID Connect provider, and who its users are there."""

from typing import Any
from urllib.parse import urlsplit

import requests
from django.conf import settings
from django.db import IntegrityError, transaction
from django.urls import reverse

from accounts.callers import Staff
from accounts.encryption import encrypt
from accounts.events import AccountEvent
from accounts.grants import lock_grants
from accounts.models import Identity, IdentityProvider, Organisation, Role, User
from accounts.signin import account
from accounts.signin.outbound import NotAllowed, guarded_session
from audit import log as audit
from tenancy.errors import Invalid, Refused, Stale

SECRET_PURPOSE = "client secret"
_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")


def provider_of(staff: Staff) -> IdentityProvider | None:
    staff.require(Role.ADMIN, Role.AUDITOR)
    return IdentityProvider.objects.filter(organisation_id=staff.organisation_id).first()


def addresses_of(staff: Staff) -> dict[str, str]:
    """What to register at the provider, and where people start."""
    slug = Organisation.objects.get(id=staff.organisation_id).slug
    return {
        "redirect_uri": settings.SITE_URL + reverse("openid_connect_callback", kwargs={"provider_id": slug}),
        "sign_in_url": f"{settings.SITE_URL}{reverse('sso')}?organisation={slug}",
    }


def discover(issuer: str) -> dict[str, Any]:
    """A provider that gives another's name as its issuer could sign in as that one's users."""
    try:
        parts = urlsplit(issuer)
        if parts.query or parts.fragment or parts.username or not parts.hostname:
            raise ValueError
        with guarded_session() as session:
            response = session.get(issuer.rstrip("/") + "/.well-known/openid-configuration")
            response.raise_for_status()
            found = response.json()
    except NotAllowed:
        raise Invalid.field(
            "issuer",
            "Use a public https address, or have the operator list its host in MEMSTEWARD_SSO_PRIVATE_HOSTS.",
        ) from None
    except (requests.RequestException, ValueError):
        raise Invalid.field("issuer", "No OpenID Connect provider answers at this address.") from None
    if not isinstance(found, dict) or not all(
        str(found.get(name)).startswith(("https://", "http://")) for name in _ENDPOINTS
    ):
        raise Invalid.field("issuer", "What answers at this address is not an OpenID Connect provider.")
    if found.get("issuer") != issuer:
        raise Invalid.field("issuer", "The provider spells its issuer differently. Check the final slash.")
    return found


def save_provider(
    staff: Staff,
    *,
    name: str,
    issuer: str,
    client_id: str,
    client_secret: str = "",
    version: int | None = None,
) -> IdentityProvider:
    staff.require(Role.ADMIN)
    discover(issuer)
    with transaction.atomic():
        lock_grants(staff.organisation_id)
        provider = provider_of(staff) or IdentityProvider(organisation_id=staff.organisation_id, version=0)
        if version not in (None, provider.version):
            raise Stale("Someone changed single sign-on after you read it.")
        if client_secret:
            provider.encrypted_secret = encrypt(client_secret, SECRET_PURPOSE)
        elif (provider.issuer, provider.client_id) != (issuer, client_id):
            # The stored secret must never be sent to another provider.
            raise Invalid.field("client_secret", "A new issuer or client needs its secret.")
        provider.name, provider.issuer, provider.client_id = name, issuer, client_id
        provider.version += 1
        provider.save()
        audit.record(AccountEvent.SSO_CHANGED, actor=staff.actor, version=provider.version)
    return provider


@transaction.atomic
def remove_provider(staff: Staff) -> None:
    """Identities stay, and match again if the same issuer comes back."""
    staff.require(Role.ADMIN)
    if IdentityProvider.objects.filter(organisation_id=staff.organisation_id).delete()[0]:
        audit.record(AccountEvent.SSO_REMOVED, actor=staff.actor)


def user_at(provider: IdentityProvider, subject: str) -> User | None:
    return User.objects.filter(
        organisation_id=provider.organisation_id, identity__issuer=provider.issuer, identity__subject=subject
    ).first()


@transaction.atomic
def connect(user: User, provider: IdentityProvider, subject: str) -> None:
    Identity.objects.filter(user=user).delete()
    try:
        Identity.objects.create(
            organisation_id=user.organisation_id, user=user, issuer=provider.issuer, subject=subject
        )
    except IntegrityError:
        raise Refused("That identity is connected to another account.", code="identity_taken") from None
    account.log(AccountEvent.SSO_CONNECTED, user)


@transaction.atomic
def disconnect(user: User) -> None:
    if not (user.email and user.has_usable_password()):
        raise Refused("Set a password first, or you could not sign in again.", code="no_password")
    if Identity.objects.filter(user=user).delete()[0]:
        account.log(AccountEvent.SSO_DISCONNECTED, user)
