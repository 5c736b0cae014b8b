"""One recall: who asked, and each memory that was weighed. The query is never kept."""

from typing import NamedTuple
from uuid import UUID

from accounts.callers import Staff
from accounts.models import Role
from audit.models import Event
from memory.auditing.log import Line, lines_of
from memory.auditing.quotes import Quote, Reading
from memory.events import MemoryEvent
from memory.models import Memory, Trace
from policies.models import Case
from tenancy.ids import public_id
from tenancy.lookups import first_or_not_found
from tenancy.scope import owner_scope


class Weighed(NamedTuple):
    memory_id: str
    served: bool
    score: float
    outcome: str
    # As it was worded at the time.
    quote: Quote


class Recalled(NamedTuple):
    event: Line
    # None if the recall was withheld, or the trace has lapsed or been erased.
    trace: Trace | None
    weighed: list[Weighed]
    case: Case | None
    cases: list[Case]


def trace_of(staff: Staff, trace_id: UUID, *, case_id: UUID | None = None) -> Recalled:
    staff.require(Role.AUDITOR)
    recalls = Event.objects.filter(organisation_id=staff.organisation_id, action=MemoryEvent.RECALLED)
    event = first_or_not_found(recalls.filter(subject_id=trace_id).order_by("occurred_at"))
    assert event.principal_id is not None
    with owner_scope(event.principal_id):
        reading = Reading(staff, event.principal_id, case_id)
        trace = None if reading.erasing else Trace.objects.filter(id=trace_id).first()
        weighed = _weighed(trace, reading) if trace else []
        reading.log("trace", trace_id)
    return Recalled(lines_of(staff, [event])[0], trace, weighed, reading.case, reading.cases())


def _weighed(trace: Trace, reading: Reading) -> list[Weighed]:
    wordings, found = reading.wordings(trace.candidates), []
    for key, score, outcome in zip(trace.candidates, trace.scores, trace.outcomes, strict=True):
        earlier = [each for each in wordings[key].values() if each.written_at <= trace.created_at]
        quote = reading.quote(key, max(earlier, key=lambda each: each.written_at, default=None))
        memory_id = public_id(Memory.PREFIX, key)
        found.append(Weighed(memory_id, key in trace.served, score, outcome, quote))
    return sorted(found, key=lambda each: (not each.served, -each.score))
