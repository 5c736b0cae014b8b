"""One-time links into the console."""

from datetime import timedelta
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.callers import Caller, Right
from accounts.credentials import digest_of
from accounts.events import AccountEvent
from accounts.models import SignInLink, User
from accounts.principals import changing, require_active
from audit import log as audit
from tenancy.actor import Actor, ActorKind
from tenancy.errors import NotFound
from tenancy.secret_keys import digests

USER_LINK_LIFETIME = timedelta(hours=24)


def _token_of(link_id: UUID) -> str:
    """Derived, so that a repeated request gets the same link although only its digest is stored."""
    token, *older = (digest.hex() for digest in digests("sign-in-link", link_id.bytes))
    return next((each for each in older if SignInLink.objects.filter(digest=digest_of(each)).exists()), token)


def url_of(link_id: UUID, site_url: str) -> str:
    return f"{site_url}/enter/{_token_of(link_id)}"


def create_portal_link(caller: Caller) -> SignInLink:
    caller.require(Right.MINT_LINKS)
    with changing(caller):
        link = SignInLink(principal_id=caller.principal_id, credential_id=caller.actor.id)
        return _issue(link, timedelta(seconds=settings.PORTAL_LINK_SECONDS), caller.actor)


@transaction.atomic
def create_user_link(user: User, *, actor: Actor) -> SignInLink:
    return _issue(SignInLink(principal_id=user.principal_id, user=user), USER_LINK_LIFETIME, actor)


def _issue(link: SignInLink, lifetime: timedelta, actor: Actor) -> SignInLink:
    require_active(link.principal_id)
    link.id = uuid4()
    link.digest = digest_of(_token_of(link.id))
    link.expires_at = timezone.now() + lifetime
    link.save()
    audit.record(AccountEvent.LINK_CREATED, actor=actor, principal=link.principal_id, subject=link.id)
    return link


def _unused(token: str) -> QuerySet[SignInLink]:
    return SignInLink.objects.filter(digest=digest_of(token), used_at=None, expires_at__gt=timezone.now())


def access_link(token: str) -> SignInLink:
    """Find a link that would still work, without using it up."""
    link = _unused(token).select_related("user", "credential").first()
    if (
        link is None
        or (link.user and not link.user.is_active)
        or (link.credential and not link.credential.is_live)
    ):
        raise NotFound
    return link


@transaction.atomic
def use_link(token: str) -> SignInLink:
    link = access_link(token)
    if not _unused(token).update(used_at=timezone.now()):
        raise NotFound
    if link.credential is not None:
        actor = Actor(ActorKind.PORTAL, link.credential.organisation_id, link.credential.id)
    else:
        assert link.user is not None
        actor = Actor(ActorKind.USER, link.user.organisation_id, link.user.id)
    audit.record(AccountEvent.LINK_USED, actor=actor, principal=link.principal_id, subject=link.id)
    return link


def remove_expired_links() -> None:
    SignInLink.objects.filter(expires_at__lt=timezone.now()).delete()
