"""What an organisation allows. Policy decides; `memory` acts on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from django.db import transaction

from accounts.callers import Staff
from accounts.models import Organisation, Role
from audit import log as audit
from policies.models import PolicyVersion
from tenancy.errors import Stale


class PolicyEvent(StrEnum):
    CHANGED = "policy.changed"


@dataclass(frozen=True, slots=True)
class Policy:
    """Version 0 is the default, under which nothing is blocked."""

    version: int = 0
    blocked_categories: frozenset[str] = frozenset()


def policy_of(organisation_id: UUID) -> Policy:
    latest = PolicyVersion.objects.filter(organisation_id=organisation_id).order_by("-version").first()
    if latest is None:
        return Policy()
    return Policy(latest.version, frozenset(latest.rules["blocked_categories"]))


def read_policy(staff: Staff) -> Policy:
    staff.require(Role.ADMIN, Role.AUDITOR)
    return policy_of(staff.organisation_id)


@transaction.atomic
def change_policy(
    staff: Staff, *, blocked_categories: Iterable[str] | None = None, version: int | None = None
) -> Policy:
    staff.require(Role.ADMIN)
    Organisation.objects.select_for_update(no_key=True).get(id=staff.organisation_id)
    current = policy_of(staff.organisation_id)
    if version not in (None, current.version):
        raise Stale(f"The policy is now at version {current.version}.")
    blocked = current.blocked_categories if blocked_categories is None else frozenset(blocked_categories)
    if blocked == current.blocked_categories:
        return current
    saved = PolicyVersion.objects.create(
        organisation_id=staff.organisation_id,
        version=current.version + 1,
        rules={"blocked_categories": sorted(blocked)},
    )
    audit.record(PolicyEvent.CHANGED, actor=staff.actor, subject=saved.id, version=saved.version)
    return Policy(saved.version, blocked)
