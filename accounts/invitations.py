"""Invitations: the only way to an account, apart from the operator's commands."""

import secrets
from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID, uuid4

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts import mail
from accounts.callers import Caller, Staff, check_user_id
from accounts.credentials import digest_of
from accounts.events import AccountEvent
from accounts.grants import begin_grant, require_own_roles
from accounts.models import Invitation, Organisation, Role, User
from accounts.organisations import create_user
from accounts.principals import changing, require_active, require_person
from audit import log as audit
from tenancy.actor import Actor, ActorKind
from tenancy.errors import Forbidden, Invalid, NotFound, Refused
from tenancy.lookups import first_or_not_found

LIFETIME = timedelta(days=7)


class Invited(NamedTuple):
    invitation: Invitation
    url: str
    mailed: bool


def _open() -> QuerySet[Invitation]:
    return Invitation.objects.select_related("organisation").filter(expires_at__gt=timezone.now())


def invitations_of(staff: Staff) -> QuerySet[Invitation]:
    staff.require(Role.ADMIN, Role.AUDITOR)
    return _open().filter(organisation_id=staff.organisation_id)


def invite(staff: Staff, *, email: str, roles: Collection[str] = (), user_id: str | None = None) -> Invited:
    """It replaces an open invitation to the same address."""
    email, token = email.lower(), secrets.token_urlsafe(32)
    with transaction.atomic():
        require_own_roles(begin_grant(staff), roles)
        organisation = Organisation.objects.get(id=staff.organisation_id)
        # Only this organisation's: the answer must not tell who has an account in another.
        if organisation.users.filter(email=email).exists():
            raise Invalid.field("email", "Someone with this address has an account already.")
        principal_id = None
        if user_id is not None:
            principal_id = organisation.principal_id_of(check_user_id(user_id, "user_id"))
            require_person(user_id)
            require_active(principal_id)
            if organisation.users.filter(principal_id=principal_id).exists():
                raise Invalid.field("user_id", "This person has an account already.")
        for earlier in organisation.invitations.filter(email=email):
            withdraw(earlier, actor=staff.actor)
        invitation = organisation.invitations.create(
            digest=digest_of(token),
            email=email,
            roles=[role for role in Role.values if role in roles],
            principal_id=principal_id,
            sponsor_id=staff.actor.id,
            expires_at=timezone.now() + LIFETIME,
        )
        _log(AccountEvent.INVITED, invitation, staff.actor)
    url = f"{settings.SITE_URL}/invitation/{token}"
    message = mail.compose("invitation", email, {"invitation": invitation, "url": url})
    return Invited(invitation, url, mail.send(message))


@transaction.atomic
def revoke_invitation(staff: Staff, invitation_id: UUID) -> None:
    staff.require(Role.ADMIN)
    invitation = invitations_of(staff).filter(id=invitation_id).first()
    if invitation is None:
        raise NotFound
    withdraw(invitation, actor=staff.actor)


def withdraw(invitation: Invitation, *, actor: Actor) -> None:
    _log(AccountEvent.INVITATION_REVOKED, invitation, actor)
    invitation.delete()


def _log(event: AccountEvent, invitation: Invitation, actor: Actor) -> None:
    audit.record(
        event, actor=actor, principal=invitation.principal_id, subject=invitation.id, roles=invitation.roles
    )


def access_invitation(token: str) -> Invitation:
    return first_or_not_found(_open().filter(digest=digest_of(token)))


def invitation_by_id(invitation_id: UUID) -> Invitation:
    """For someone who has shown its token earlier in their session."""
    return first_or_not_found(_open().filter(id=invitation_id))


def is_vouched_for(invitation: Invitation, visitor: Caller | None) -> bool:
    """An admin sees the link, so the link alone must never open a memory that an app writes to."""
    return invitation.principal_id is None or (
        visitor is not None and visitor.principal_id == invitation.principal_id
    )


def account_id_for(invitation: Invitation) -> tuple[UUID, str | None]:
    """The principal that the account will have, and its user id if that is new."""
    if invitation.principal_id is not None:
        return invitation.principal_id, None
    user_id = f"account-{invitation.id.hex}"
    return invitation.organisation.principal_id_of(user_id), user_id


def accept(invitation: Invitation, visitor: Caller | None, *, name: str, password: str | None) -> User:
    if not is_vouched_for(invitation, visitor):
        raise Forbidden
    principal_id, user_id = account_id_for(invitation)
    actor = Actor(ActorKind.USER, invitation.organisation_id, uuid4())
    caller = Caller(actor, principal_id, frozenset(), user_id=user_id)
    try:
        with changing(caller):
            if not _open().filter(id=invitation.id).delete()[0]:
                raise NotFound
            _log(AccountEvent.INVITATION_ACCEPTED, invitation, actor)
            return create_user(
                caller,
                id=actor.id,
                email=invitation.email,
                name=name,
                roles=map(Role, invitation.roles),
                password=password,
                sponsor_id=invitation.sponsor_id,
            )
    except IntegrityError:
        raise Refused("You have an account already, or this address is in use.", code="has_account") from None
