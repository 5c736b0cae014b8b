"""The words in a trail or a trace. Only a member of a case on their owner sees them, and that is logged."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID

from accounts.callers import Staff
from accounts.models import Principal, Role
from audit import log as audit
from audit.events import AuditEvent
from memory.models import Memory, PreservedCopy, Version
from policies.cases.grants import access_case, cases_of
from policies.cases.manage import CaseEvent
from policies.models import Case
from tenancy.errors import Forbidden


class State(StrEnum):
    SHOWN = "shown"
    # Shown from a copy: the person no longer has it.
    PRESERVED = "preserved"
    WITHHELD = "withheld"
    ERASED = "erased"


class Quote(NamedTuple):
    state: State
    text: str | None = None


ERASED = Quote(State.ERASED)


class Wording(NamedTuple):
    text: str
    written_at: datetime
    # A preserved copy has its own, since the evidence is gone. None for a version that the person still has.
    quotes: list[str] | None


class Reading:
    """One look by an auditor into one owner's rows. Make it in their scope, and `log` it there."""

    def __init__(self, staff: Staff, owner_id: UUID, case_id: UUID | None) -> None:
        self.staff, self.owner_id = staff, owner_id
        self.case = access_case(staff, case_id) if case_id else None
        if self.case and owner_id not in self.case.custodians:
            raise Forbidden("This person is not a custodian of the case.", code="not_a_custodian")
        self.erasing = Principal.objects.filter(id=owner_id, erasing=True).exists()
        self._shown: set[UUID] = set()

    def cases(self) -> list[Case]:
        """Those under which this reader could see the words."""
        if Role.EDISCOVERY not in self.staff.roles:
            return []
        return list(cases_of(self.staff).filter(custodians__contains=[self.owner_id]).order_by("created_at"))

    def memories(self, ids: Collection[UUID]) -> dict[UUID, Memory]:
        return {} if self.erasing else Memory.objects.in_bulk(ids)

    def wordings(self, ids: Collection[UUID]) -> dict[UUID, dict[int, Wording]]:
        """By memory and version. One that is missing has been erased."""
        found: dict[UUID, dict[int, Wording]] = defaultdict(dict)
        for copy in PreservedCopy.objects.filter(memory_id__in=ids):
            found[copy.memory_id][copy.number] = Wording(copy.text, copy.written_at, copy.quotes)
        if not self.erasing:
            for version in Version.objects.filter(memory__in=ids, memory__forgotten_at=None):
                found[version.memory_id][version.number] = Wording(version.text, version.created_at, None)
        return found

    def quote(self, memory_id: UUID, wording: Wording | None) -> Quote:
        """The only way for text to leave."""
        if wording is None:
            return ERASED
        if self.case is None or not self.case.covers(wording.written_at):
            return Quote(State.WITHHELD)
        self._shown.add(memory_id)
        return Quote(State.SHOWN if wording.quotes is None else State.PRESERVED, wording.text)

    def log(self, view: str, subject_id: UUID) -> None:
        actor = self.staff.actor
        audit.record(AuditEvent.INSPECTED, actor=actor, subject=subject_id, view=view)
        if self.case:
            audit.record(
                CaseEvent.READ,
                actor=actor,
                subject=self.case.id,
                custodian=self.owner_id,
                view=view,
                memories=sorted(self._shown),
            )
