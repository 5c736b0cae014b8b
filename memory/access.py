"""The only ways to a person's rows. Call them inside the owner's scope."""

from dataclasses import replace
from typing import TypeVar
from uuid import UUID

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Exists, Model, OuterRef, QuerySet

from accounts.callers import Caller, Right
from accounts.models import Principal, Profile
from memory.language.terms import holds_term
from memory.models import Conflict, Evidence, Export, Import, Memory, Proposal, Status, Trace, Turn, Version
from policies.policy import policy_of
from tenancy.lookups import first_or_not_found

M = TypeVar("M", bound=Model)


def _visible(rows: QuerySet[M], caller: Caller, right: Right) -> QuerySet[M]:
    caller.require(right)
    # An erasure hides everything at once, however long the worker takes to remove it.
    rows = rows.filter(~Exists(Principal.objects.filter(id=caller.principal_id, erasing=True)))
    return rows if caller.scope is None else rows.filter(scope=caller.scope)


def with_turn_ids(memories: QuerySet[Memory]) -> QuerySet[Memory]:
    """Adds `turn_ids`, oldest first."""
    turns = Evidence.objects.filter(memory=OuterRef("id"), turn_id__isnull=False).order_by("occurred_at")
    return memories.annotate(turn_ids=ArraySubquery(turns.values("turn_id")))


def visible_memories(caller: Caller, right: Right = Right.LIST) -> QuerySet[Memory]:
    memories = _visible(Memory.objects.all(), caller, right)
    # What an agent lists reaches a model just as a recall does. It may still forget any memory.
    if right == Right.LIST and Right.INSPECT not in caller.rights:
        return _not_withheld(memories, caller)
    return memories


def _not_withheld(memories: QuerySet[Memory], caller: Caller) -> QuerySet[Memory]:
    """Less what a pause, a quarantine, the person's blocks or the organisation's rules keep from recall."""
    profile, rules = Profile.objects.first(), policy_of(caller.organisation_id, caller.principal_id).rules
    if profile is None or profile.is_paused or not rules.enabled:
        return memories.none()
    memories = memories.exclude(state=Status.QUARANTINED)
    if blocked := [*rules.blocked_categories, *profile.blocked_categories]:
        memories = memories.exclude(categories__overlap=blocked)
    texts = memories.values_list("id", "text") if rules.blocked_terms else ()
    return memories.exclude(id__in=[key for key, text in texts if holds_term(text, rules.blocked_terms)])


def visible_proposals(caller: Caller, right: Right = Right.INSPECT) -> QuerySet[Proposal]:
    return _visible(Proposal.objects.all(), caller, right)


def visible_conflicts(caller: Caller, right: Right = Right.INSPECT) -> QuerySet[Conflict]:
    return _visible(Conflict.objects.open(), caller, right)


def visible_turns(caller: Caller, right: Right = Right.INSPECT) -> QuerySet[Turn]:
    return _visible(Turn.objects.defer("user_messages"), caller, right)


def visible_traces(caller: Caller) -> QuerySet[Trace]:
    return _visible(Trace.objects.all(), caller, Right.INSPECT)


def visible_exports(caller: Caller) -> QuerySet[Export]:
    return _visible(Export.objects.all(), caller, Right.EXPORT)


def access_export(caller: Caller, export_id: UUID) -> Export:
    return first_or_not_found(visible_exports(caller).filter(id=export_id))


def visible_imports(caller: Caller) -> QuerySet[Import]:
    """An import spans scopes, so a credential that is bound to one sees none."""
    imports = _visible(Import.objects.all(), replace(caller, scope=None), Right.INSPECT)
    return imports if caller.scope is None else imports.none()


def access_import(caller: Caller, import_id: UUID) -> Import:
    return first_or_not_found(visible_imports(caller).filter(id=import_id))


def access_memory(caller: Caller, memory_id: UUID, right: Right = Right.LIST) -> Memory:
    return first_or_not_found(with_turn_ids(visible_memories(caller, right).filter(id=memory_id)))


def access_proposal(caller: Caller, proposal_id: UUID, right: Right = Right.INSPECT) -> Proposal:
    return first_or_not_found(visible_proposals(caller, right).filter(id=proposal_id))


def access_conflict(caller: Caller, conflict_id: UUID, right: Right = Right.INSPECT) -> Conflict:
    return first_or_not_found(visible_conflicts(caller, right).filter(id=conflict_id))


def members_of(conflict: Conflict) -> list[Memory]:
    """The memories of a visible conflict, the one stated last at the end."""
    members = Memory.objects.filter(id__in=conflict.members)
    return list(with_turn_ids(members).order_by("stated_at", "created_at"))


def access_turn(caller: Caller, turn_id: str, right: Right = Right.INSPECT) -> Turn:
    return first_or_not_found(visible_turns(caller, right).filter(turn_id=turn_id))


def versions_of(caller: Caller, memory_id: UUID) -> QuerySet[Version]:
    versions = Version.objects.filter(memory=access_memory(caller, memory_id, Right.INSPECT))
    return _visible(versions, caller, Right.INSPECT)


def evidence_of(caller: Caller, memory_id: UUID) -> QuerySet[Evidence]:
    memory = access_memory(caller, memory_id, Right.INSPECT)
    evidence = Evidence.objects.filter(memory=memory)
    if caller.scope is not None and (
        elsewhere := memory.versions.exclude(scope=caller.scope).order_by("number").last()
    ):
        # What was said while the memory was in another scope belongs to that scope.
        moved = memory.versions.filter(number__gt=elsewhere.number).earliest("number")
        return evidence.filter(created_at__gte=moved.created_at)
    return evidence


def uses_of(caller: Caller, memory_id: UUID) -> QuerySet[Trace]:
    return visible_traces(caller).filter(
        served__contains=[access_memory(caller, memory_id, Right.INSPECT).id]
    )
