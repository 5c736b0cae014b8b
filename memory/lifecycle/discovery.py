"""Reading through a case: as its member, one custodian at a time, and logged."""

from uuid import UUID

from accounts.callers import Staff
from accounts.models import Principal
from audit import log as audit
from memory.lifecycle.case_records import Covered, Findings
from memory.models import Erasure, PreservedCopy
from policies.cases.grants import access_case
from policies.cases.manage import CaseEvent
from policies.models import Case
from tenancy.errors import Invalid
from tenancy.ids import public_id
from tenancy.scope import owner_scope

MAX_SEARCH_CHARS = 200


def review(
    staff: Staff, case_id: UUID, *, custodian: str, query: str = "", size: int, cursor: str | None = None
) -> Findings:
    """Newest first. A text must hold every word of the query, which is kept nowhere."""
    case = access_case(staff, case_id)
    owner_id = custodian_id(case, custodian)
    with owner_scope(owner_id):
        found = Covered(case, query).newest(size, cursor)
        audit.record(
            CaseEvent.READ,
            actor=staff.actor,
            subject=case.id,
            custodian=owner_id,
            searched=bool(query.split()),
            memories=sorted({record.memory_id for record in found.items}),
        )
    return found


def custodians_of(case: Case) -> dict[str, str | None]:
    """User ids by public id. Someone who has yet to write has none, nor one erased with no copy kept."""
    names = dict(Principal.objects.filter(id__in=case.custodians).values_list("id", "external_id"))
    unfinished = Erasure.objects.filter(principal_id__in=case.custodians).exclude(status=Erasure.Status.DONE)
    for owner_id in set(unfinished.values_list("principal_id", flat=True)):
        with owner_scope(owner_id):
            if kept := PreservedCopy.objects.exclude(user_id=None).values_list("user_id", flat=True).first():
                names[owner_id] = kept
    return {public_id(Principal.PREFIX, each): names.get(each) or None for each in case.custodians}


def custodian_id(case: Case, given: str, field: str = "custodian") -> UUID:
    """By `per_…` or by user id, which still finds someone who has been erased."""
    hashed = case.organisation.principal_id_of(given)
    for each in case.custodians:
        if each == hashed or public_id(Principal.PREFIX, each) == given:
            return each
    raise Invalid.field(field, "This person is not a custodian of the case.")
