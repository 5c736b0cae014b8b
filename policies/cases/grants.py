"""Who is a member of a case.

django-guardian grants to users or groups, and an admin key is neither. So each member, account or key, has a
permission group that stands for it alone. Nobody is in that group, and no superuser flag comes into it.
"""

from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from django.contrib.auth.models import Group
from django.db.models import QuerySet
from guardian.shortcuts import assign_perm, get_objects_for_group, remove_perm

from accounts.callers import Staff
from accounts.models import Credential, Role, User
from policies.models import Case
from tenancy.errors import Forbidden, NotFound

REVIEW = "policies.review_case"
_STANDS_FOR = "case-member:"


class Member(NamedTuple):
    holder_id: UUID
    # The account's `per_…` or the key's `key_…`.
    id: str
    name: str
    # False once the role is gone, the account deactivated or the key ended.
    active: bool


def as_member(holder: User | Credential) -> Member:
    has_role = Role.EDISCOVERY in holder.roles
    if isinstance(holder, User):
        return Member(holder.id, holder.principal.public_id, str(holder), has_role and holder.is_active)
    return Member(holder.id, holder.public_id, holder.name, has_role and holder.is_live)


def holders_of(case: Case) -> set[UUID]:
    names = case.grants.values_list("group__name", flat=True)
    return {UUID(name.removeprefix(_STANDS_FOR)) for name in names}


def members_of(case: Case) -> list[Member]:
    ids = holders_of(case)
    holders: list[User | Credential] = [
        *User.objects.filter(id__in=ids).select_related("principal").order_by("created_at"),
        *Credential.objects.filter(id__in=ids).order_by("created_at"),
    ]
    return [as_member(holder) for holder in holders]


def set_holders(case: Case, wanted: Collection[UUID]) -> None:
    for holder_id in holders_of(case).symmetric_difference(wanted):
        group, _ = Group.objects.get_or_create(name=f"{_STANDS_FOR}{holder_id}")
        (assign_perm if holder_id in wanted else remove_perm)(REVIEW, group, case)


def cases_of(staff: Staff) -> QuerySet[Case]:
    staff.require(Role.EDISCOVERY)
    cases = Case.objects.filter(organisation_id=staff.organisation_id)
    group = Group.objects.filter(name=f"{_STANDS_FOR}{staff.actor.id}").first()
    if group is None:
        return cases.none()
    granted: QuerySet[Case] = get_objects_for_group(group, REVIEW, cases, accept_global_perms=False)
    return granted


def access_case(staff: Staff, case_id: UUID) -> Case:
    if case := cases_of(staff).filter(id=case_id).first():
        return case
    if Case.objects.filter(organisation_id=staff.organisation_id, id=case_id).exists():
        # Unlike a 404, this is logged.
        raise Forbidden("Only its members can open a case.", code="not_a_member")
    raise NotFound
