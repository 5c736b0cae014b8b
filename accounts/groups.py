"""Groups of people, for rules that apply to some and not to all."""

from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import Count, ProtectedError, QuerySet

from accounts.callers import Caller, Staff
from accounts.events import AccountEvent
from accounts.models import Group, Membership, Role
from accounts.people import access_person, principal_id_for
from accounts.principals import changing, retention_due
from audit import log as audit
from tenancy.errors import Invalid, NotFound, Refused


def groups_of(staff: Staff) -> QuerySet[Group]:
    """Each with its `size`."""
    staff.require(Role.ADMIN, Role.AUDITOR)
    return Group.objects.filter(organisation_id=staff.organisation_id).annotate(size=Count("memberships"))


def access_group(staff: Staff, group_id: UUID) -> Group:
    group = groups_of(staff).filter(id=group_id).first()
    if group is None:
        raise NotFound
    return group


def members_of(staff: Staff, group_id: UUID) -> QuerySet[Membership]:
    return access_group(staff, group_id).memberships.select_related("principal__user")


def _lock(staff: Staff, group_id: UUID) -> Group:
    staff.require(Role.ADMIN)
    group = (
        Group.objects.select_for_update().filter(organisation_id=staff.organisation_id, id=group_id).first()
    )
    if group is None:
        raise NotFound
    return group


@transaction.atomic
def create_group(staff: Staff, name: str) -> Group:
    staff.require(Role.ADMIN)
    return _save(staff, Group(organisation_id=staff.organisation_id), name, AccountEvent.GROUP_CREATED)


@transaction.atomic
def rename_group(staff: Staff, group_id: UUID, name: str) -> Group:
    return _save(staff, _lock(staff, group_id), name, AccountEvent.GROUP_RENAMED)


def _save(staff: Staff, group: Group, name: str, event: AccountEvent) -> Group:
    group.name = name.strip()
    try:
        group.save()
    except IntegrityError:
        raise Invalid.field("name", "Another group has this name.") from None
    audit.record(event, actor=staff.actor, subject=group.id)
    return access_group(staff, group.id)


@transaction.atomic
def delete_group(staff: Staff, group_id: UUID) -> None:
    try:
        _lock(staff, group_id).delete()
    except ProtectedError:
        raise Refused("A rule still names this group. Remove it first.", code="group_in_use") from None
    audit.record(AccountEvent.GROUP_DELETED, actor=staff.actor, subject=group_id)


def add_member(staff: Staff, group_id: UUID, user_id: str) -> Membership:
    """Someone who has not written yet is enrolled, so that the group's rules judge their first write."""
    staff.require(Role.ADMIN)
    principal_id = principal_id_for(staff, user_id)
    with changing(Caller(staff.actor, principal_id, frozenset(), user_id=user_id)):
        membership, created = Membership.objects.get_or_create(
            group=_lock(staff, group_id), principal=access_person(staff, principal_id)
        )
        if created:
            retention_due(principal_id)
            audit.record(
                AccountEvent.MEMBER_ADDED, actor=staff.actor, principal=principal_id, subject=group_id
            )
    return membership


@transaction.atomic
def remove_member(staff: Staff, group_id: UUID, user_id: str) -> None:
    group, principal_id = _lock(staff, group_id), principal_id_for(staff, user_id)
    if group.memberships.filter(principal_id=principal_id).delete()[0]:
        retention_due(principal_id)
        audit.record(AccountEvent.MEMBER_REMOVED, actor=staff.actor, principal=principal_id, subject=group_id)
