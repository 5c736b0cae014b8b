"""Giving and taking staff roles."""

from collections.abc import Collection, Iterable
from uuid import UUID

from django.db import transaction

from accounts.callers import Staff
from accounts.credentials import revoke
from accounts.events import AccountEvent
from accounts.grants import begin_grant, lock_grants, require_may_grant
from accounts.invitations import withdraw
from accounts.models import Credential, Invitation, Principal, Role, User
from accounts.principals import locked_profile
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind
from tenancy.actor import Actor
from tenancy.errors import NotFound, Refused, Stale


@transaction.atomic
def change_roles(
    staff: Staff, principal_id: UUID, roles: Collection[str], *, expected: Iterable[str] | None = None
) -> User:
    """`expected` is what the admin saw, so that two admins don't overwrite each other."""
    staff = begin_grant(staff)
    user = User.objects.filter(organisation_id=staff.organisation_id, principal_id=principal_id).first()
    if user is None:
        raise NotFound
    if expected is not None and set(expected) != set(user.roles):
        raise Stale("Someone changed these roles after you read them.")
    require_may_grant(staff, user, set(roles) - set(user.roles))
    return set_roles(user, roles, actor=staff.actor)


@transaction.atomic
def set_roles(user: User, roles: Collection[str], *, actor: Actor) -> User:
    """The one place where an account's roles change. The operator comes here directly."""
    lock_grants(user.organisation_id)
    user.refresh_from_db()
    granted, removed = set(roles) - set(user.roles), set(user.roles) - set(roles)
    if Role.ADMIN in removed:
        require_another_admin(user)
    if granted or removed:
        user.roles = [role for role in Role.values if role in roles]
        user.save(update_fields=["roles"])
        audit.record(
            AccountEvent.ROLES_CHANGED,
            actor=actor,
            principal=user.principal_id,
            subject=user.id,
            granted=sorted(granted),
            removed=sorted(removed),
        )
    if removed:
        ledger.record(
            Kind.ROLES_REMOVED,
            organisation=user.organisation_id,
            principal=user.principal_id,
            roles=sorted(removed),
        )
        withdraw_sponsored(user, removed, actor=actor)
    return user


def require_another_admin(user: User) -> None:
    admins = User.objects.filter(
        organisation_id=user.organisation_id, is_active=True, roles__contains=[Role.ADMIN]
    )
    if list(admins.values_list("id", flat=True)[:2]) == [user.id]:
        raise Refused("This is the last admin. Make someone else an admin first.", code="last_admin")


def require_admin_remains(principal_id: UUID) -> None:
    """Before an erasure, in the owner's scope. Someone who is all of their organisation may always go."""
    user = User.objects.filter(principal_id=principal_id).first()
    if user is None:
        return
    locked_profile()  # Before the grants, as a deactivation does.
    lock_grants(user.organisation_id)
    people = Principal.objects.filter(
        organisation_id=user.organisation_id, kind=Principal.Kind.PERSON, erasing=False
    )
    if people.exclude(id=principal_id).exists():
        require_another_admin(user)


def withdraw_sponsored(user: User, lost: set[str], *, actor: Actor) -> None:
    """Admin keys and open invitations that someone made must not hand a lost role back to them."""
    sponsors = [user.id]
    while sponsors:
        for invitation in Invitation.objects.filter(sponsor_id__in=sponsors):
            if Role.ADMIN in lost or lost.intersection(invitation.roles):
                withdraw(invitation, actor=actor)
        keys = list(Credential.objects.filter(kind=Credential.Kind.ADMIN, sponsor_id__in=sponsors))
        for key in keys:
            if lost.intersection(key.roles):
                revoke(key, actor=actor, reason="sponsor_lost_role")
        sponsors = [key.id for key in keys]
