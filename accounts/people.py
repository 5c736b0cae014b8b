"""How staff find a person, and deactivate or reactivate them."""

from datetime import datetime
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from accounts.callers import Staff, check_user_id
from accounts.credentials import revoke
from accounts.events import AccountEvent
from accounts.grants import begin_grant, lock_grants
from accounts.invitations import withdraw
from accounts.models import Credential, Invitation, Organisation, Principal, Role, SignInLink, User
from accounts.principals import locked_profile, retention_due
from accounts.roles import require_another_admin, withdraw_sponsored
from accounts.spares import keep_spare
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind
from tenancy.actor import Actor
from tenancy.errors import NotFound
from tenancy.scope import owner_scope


def people_of(staff: Staff) -> QuerySet[Principal]:
    staff.require(Role.ADMIN, Role.AUDITOR)
    return Principal.objects.select_related("user").filter(
        organisation_id=staff.organisation_id, kind=Principal.Kind.PERSON, erasing=False
    )


def accounts_of(staff: Staff) -> QuerySet[Principal]:
    """Those who can sign in, and all who have been deactivated."""
    return people_of(staff).filter(Q(user__isnull=False) | Q(deactivated_at__isnull=False))


def access_person(staff: Staff, principal_id: UUID) -> Principal:
    person = people_of(staff).filter(id=principal_id).first()
    if person is None:
        raise NotFound("There is nobody with that id.")
    return person


def principal_id_for(staff: Staff, user_id: str) -> UUID:
    organisation = Organisation.objects.get(id=staff.organisation_id)
    return organisation.principal_id_of(check_user_id(user_id, "user_id"))


def account_of(person: Principal) -> User | None:
    return getattr(person, "user", None)


def deactivate(staff: Staff, principal_id: UUID) -> Principal:
    with owner_scope(principal_id):
        locked_profile()
        begin_grant(staff)
        if user := account_of(access_person(staff, principal_id)):
            require_another_admin(user)
        shut_out(principal_id, actor=staff.actor)
        return access_person(staff, principal_id)


def shut_out(principal_id: UUID, *, actor: Actor, at: datetime | None = None) -> None:
    """The one place where someone is deactivated. Their memories stay, for retention to decide on."""
    with owner_scope(principal_id):
        locked_profile()  # So that no token or link is being made meanwhile.
        lock_grants(actor.organisation_id)
        active = Principal.objects.filter(id=principal_id, deactivated_at=None)
        if not active.update(deactivated_at=at or timezone.now(), session_epoch=F("session_epoch") + 1):
            return
        retention_due(principal_id)
        audit.record(AccountEvent.DEACTIVATED, actor=actor, principal=principal_id)
        keep_spare()
        ledger.record(
            Kind.ACTIVE_CHANGED, organisation=actor.organisation_id, principal=principal_id, active=False
        )
        SignInLink.objects.filter(principal_id=principal_id).delete()
        for token in Credential.objects.filter(principal_id=principal_id, revoked_at=None):
            revoke(token, actor=actor, reason="deactivated")
        for invitation in Invitation.objects.filter(principal_id=principal_id):
            withdraw(invitation, actor=actor)
        if user := User.objects.filter(principal_id=principal_id).first():
            User.objects.filter(id=user.id).update(is_active=False, session_epoch=F("session_epoch") + 1)
            withdraw_sponsored(user, set(Role.values), actor=actor)


def reactivate(staff: Staff, principal_id: UUID) -> Principal:
    with owner_scope(principal_id):
        locked_profile()
        begin_grant(staff)
        let_back_in(access_person(staff, principal_id).id, actor=staff.actor)
        return access_person(staff, principal_id)


def let_back_in(principal_id: UUID, *, actor: Actor) -> None:
    """They can sign in again, with the roles they had. Ended sessions and tokens stay ended."""
    with owner_scope(principal_id):
        if Principal.objects.filter(id=principal_id, deactivated_at__isnull=False).update(
            deactivated_at=None
        ):
            User.objects.filter(principal_id=principal_id).update(is_active=True)
            retention_due(principal_id)
            audit.record(AccountEvent.REACTIVATED, actor=actor, principal=principal_id)
            ledger.record(
                Kind.ACTIVE_CHANGED, organisation=actor.organisation_id, principal=principal_id, active=True
            )
