"""Reading and changing the rules of an organisation or of one group, and their history."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import Case, CharField, Max, OuterRef, QuerySet, Subquery, When
from django.db.models.expressions import Value
from django.db.models.functions import Coalesce, NullIf

from accounts.callers import Staff
from accounts.groups import access_group
from accounts.models import Credential, Group, Organisation, Role, User
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind
from policies.models import PolicyVersion, RulesInForce
from policies.rules import GROUP_DEFAULTS, ORGANISATION_DEFAULTS, Difference, Rules, differences
from tenancy.actor import Actor
from tenancy.errors import Stale


class PolicyEvent(StrEnum):
    CHANGED = "policy.changed"


class RuleSet(NamedTuple):
    """The organisation's own rules, or one group's, as of the organisation's latest version."""

    group: Group | None
    version: int
    rules: Rules


def _defaults(group_id: UUID | None) -> Rules:
    return ORGANISATION_DEFAULTS if group_id is None else GROUP_DEFAULTS


def _versions(staff: Staff) -> QuerySet[PolicyVersion]:
    staff.require(Role.ADMIN, Role.AUDITOR)
    return PolicyVersion.objects.filter(organisation_id=staff.organisation_id)


def rules_at(staff: Staff, group_id: UUID | None, version: int) -> Rules:
    saved = _versions(staff).filter(group_id=group_id, version__lte=version).order_by("version").last()
    return _defaults(group_id).changed(saved.rules if saved else {})


def read_policy(staff: Staff, group_id: UUID | None = None) -> RuleSet:
    version = _versions(staff).aggregate(latest=Max("version"))["latest"] or 0
    group = None if group_id is None else access_group(staff, group_id)
    return RuleSet(group, version, rules_at(staff, group_id, version))


def rules_of_groups(staff: Staff) -> dict[UUID, Rules]:
    """Only for the groups that have any."""
    staff.require(Role.ADMIN, Role.AUDITOR)
    rows = RulesInForce.objects.filter(organisation_id=staff.organisation_id)
    return {row.group_id: GROUP_DEFAULTS.changed(row.rules) for row in rows if row.group_id}


@transaction.atomic
def change_policy(
    staff: Staff, group_id: UUID | None = None, *, version: int | None = None, **change: Any
) -> RuleSet:
    """`version` is the one that the caller read. Changes since to another group's rules don't outdate it."""
    staff.require(Role.ADMIN)
    Organisation.objects.select_for_update(no_key=True).get(id=staff.organisation_id)
    if group_id is not None:
        # Keeps the group from being deleted meanwhile.
        Group.objects.select_for_update().filter(organisation_id=staff.organisation_id, id=group_id).first()
    current = read_policy(staff, group_id)
    if version is not None and (
        version > current.version or _versions(staff).filter(group_id=group_id, version__gt=version).exists()
    ):
        raise Stale(f"The policy is now at version {current.version}.")
    return _save(current, current.rules.changed(change), staff.actor)


@transaction.atomic
def block_again(group_id: UUID | None, categories: list[str], *, actor: Actor) -> None:
    """For a replay of the ledger. A group that the backup never had has nobody in it."""
    Organisation.objects.select_for_update(no_key=True).get(id=actor.organisation_id)
    groups = Group.objects.filter(organisation_id=actor.organisation_id)
    group = None if group_id is None else groups.filter(id=group_id).first()
    if group is None and group_id is not None:
        return
    versions = PolicyVersion.objects.filter(organisation_id=actor.organisation_id).order_by("version")
    latest, own = versions.last(), versions.filter(group_id=group_id).last()
    rules = _defaults(group_id).changed(own.rules if own else {})
    current = RuleSet(group, latest.version if latest else 0, rules)
    _save(current, rules.changed({"blocked_categories": categories}), actor)


def _save(current: RuleSet, rules: Rules, actor: Actor) -> RuleSet:
    if rules == current.rules:
        return current
    group_id = current.group.id if current.group else None
    saved = PolicyVersion.objects.create(
        organisation_id=actor.organisation_id,
        version=current.version + 1,
        group_id=group_id,
        rules=rules.as_json(),
        actor_kind=actor.kind,
        actor_id=actor.id,
    )
    _put_in_force(saved, rules)
    audit.record(
        PolicyEvent.CHANGED,
        actor=actor,
        subject=saved.id,
        version=saved.version,
        group=group_id,
        # Only the names: terms and channels are somebody's text.
        fields=[difference.field for difference in differences(current.rules, rules)],
    )
    if rules.blocked_categories != current.rules.blocked_categories:
        ledger.record(
            Kind.POLICY_BLOCKS_CHANGED,
            organisation=actor.organisation_id,
            subject=group_id,
            categories=sorted(rules.blocked_categories),
        )
    return RuleSet(current.group, saved.version, rules)


def _put_in_force(saved: PolicyVersion, rules: Rules) -> None:
    """A group with nothing to add has no row, and so may be deleted."""
    place: Mapping[str, Any] = {"organisation_id": saved.organisation_id, "group_id": saved.group_id}
    if rules == _defaults(saved.group_id):
        RulesInForce.objects.filter(**place).delete()
    else:
        RulesInForce.objects.update_or_create(**place, defaults={"rules": saved.rules})


def history(staff: Staff) -> QuerySet[PolicyVersion]:
    """Each with the rules that it replaced, and the names that its author and its group now have."""
    nobody = Value(UUID(int=0))
    earlier = (
        _versions(staff)
        .annotate(target=Coalesce("group_id", nobody))
        .filter(target=Coalesce(OuterRef("group_id"), nobody), version__lt=OuterRef("version"))
    )
    users = User.objects.filter(id=OuterRef("actor_id"))
    # Read beforehand, because on Citus a subquery can't follow a row to its principal's shard.
    nameless = User.objects.filter(id__in=set(_versions(staff).values_list("actor_id", flat=True)), name="")
    user_ids = nameless.values_list("id", "principal__external_id")
    return _versions(staff).annotate(
        replaced=Subquery(earlier.order_by("-version").values("rules")[:1]),
        group_name=Subquery(Group.objects.filter(id=OuterRef("group_id")).values("name")),
        actor_name=Coalesce(
            NullIf(Subquery(users.values("name")), Value("")),
            Case(*(When(actor_id=key, then=Value(name)) for key, name in user_ids), output_field=CharField()),
            Subquery(Credential.objects.filter(id=OuterRef("actor_id")).values("name")),
        ),
    )


def before_and_after(entry: Any) -> tuple[Rules, Rules]:
    """Takes a row of `history`."""
    defaults = _defaults(entry.group_id)
    return defaults.changed(entry.replaced or {}), defaults.changed(entry.rules)


def changes_in(entry: PolicyVersion) -> list[Difference]:
    return differences(*before_and_after(entry))
