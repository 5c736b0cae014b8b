"""The tokens that act as one person, as that person sees and ends them."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.callers import Caller, Right
from accounts.credentials import revoke
from accounts.models import Credential
from tenancy.errors import NotFound


def live_tokens(caller: Caller) -> QuerySet[Credential]:
    caller.require(Right.READ_SETTINGS)
    return Credential.objects.filter(
        Q(expires_at=None) | Q(expires_at__gt=timezone.now()),
        organisation_id=caller.organisation_id,
        principal_id=caller.principal_id,
        revoked_at=None,
    )


def access_token(caller: Caller, token_id: UUID) -> Credential:
    token = live_tokens(caller).filter(id=token_id).first()
    if token is None:
        raise NotFound
    return token


def revoke_token(caller: Caller, token_id: UUID) -> None:
    """A portal session may too: it can't make a token, but ending one only takes access away."""
    caller.require(Right.CHANGE_SETTINGS)
    revoke(access_token(caller, token_id), actor=caller.actor)
