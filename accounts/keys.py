"""The organisation's own keys, as staff manage them. Personal tokens are their owners' affair."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.callers import Staff
from accounts.credentials import Issued, Kind, create_admin_key, create_service_key, revoke
from accounts.events import AccountEvent
from accounts.grants import begin_grant, require_own_roles
from accounts.models import Credential, Role
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind as LedgerKind
from tenancy.errors import Invalid, NotFound, Stale

KINDS = (Kind.SERVICE, Kind.ADMIN)
DEFAULT_OVERLAP = timedelta(days=1)
MAX_OVERLAP = timedelta(days=30)


def keys_of(staff: Staff) -> QuerySet[Credential]:
    staff.require(Role.ADMIN, Role.AUDITOR)
    return Credential.objects.filter(organisation_id=staff.organisation_id, kind__in=KINDS)


def access_key(staff: Staff, key_id: UUID) -> Credential:
    key = keys_of(staff).filter(id=key_id).first()
    if key is None:
        raise NotFound
    return key


@transaction.atomic
def create_key(staff: Staff, *, name: str, kind: str = Kind.SERVICE, roles: Collection[str] = ()) -> Issued:
    staff = begin_grant(staff)
    if kind == Kind.SERVICE:
        if roles:
            raise Invalid.field("roles", "Only an admin key has roles.")
        return create_service_key(actor=staff.actor, name=name)
    if not roles:
        raise Invalid.field("roles", "An admin key needs at least one role.")
    require_own_roles(staff, roles)
    return create_admin_key(actor=staff.actor, name=name, roles=[role for role in Role if role in roles])


@transaction.atomic
def rotate_key(staff: Staff, key_id: UUID, *, overlap: timedelta = DEFAULT_OVERLAP) -> Issued:
    """Make a like key. The old one works on for the overlap, so that its app can change over."""
    begin_grant(staff)
    old = access_key(staff, key_id)
    if not old.is_live or old.successor_id is not None:
        raise Stale("This key has ended or has been rotated already.", code="key_ended")
    issued = create_key(staff, name=old.name, kind=old.kind, roles=old.roles)
    ends = timezone.now() + overlap
    old.successor_id, old.expires_at = issued.credential.id, min(old.expires_at or ends, ends)
    old.save(update_fields=["successor_id", "expires_at"])
    audit.record(
        AccountEvent.CREDENTIAL_ROTATED,
        actor=staff.actor,
        subject=old.id,
        successor=old.successor_id,
        ends=int(old.expires_at.timestamp()),
    )
    ledger.record(
        LedgerKind.CREDENTIAL_ROTATED, organisation=staff.organisation_id, subject=old.id, ends=old.expires_at
    )
    if not overlap:
        revoke(old, actor=staff.actor, reason="rotated")
    return issued


def revoke_key(staff: Staff, key_id: UUID) -> None:
    staff.require(Role.ADMIN)
    revoke(access_key(staff, key_id), actor=staff.actor)
