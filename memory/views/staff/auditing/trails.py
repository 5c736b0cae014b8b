"""A memory's trail and a recall's trace."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse

from memory.auditing.traces import trace_of
from memory.auditing.trail import trail_of
from memory.models import Memory, Trace
from memory.views.staff.auditing.base import AuditorPage
from policies.models import Case
from tenancy.ids import parse_id

STEPS = 100


def _case_id(request: HttpRequest) -> UUID | None:
    return parse_id(Case.PREFIX, request.GET["case"]) if "case" in request.GET else None


class MemoryTrail(AuditorPage):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        cursor, uses = request.GET.get("cursor"), request.GET.get("uses") != "false"
        trail = trail_of(
            self.staff,
            parse_id(Memory.PREFIX, id),
            case_id=_case_id(request),
            person=request.GET.get("person", ""),
            uses=uses,
            size=STEPS,
            cursor=cursor,
        )
        return self.page("staff/audit/trail.html", {"id": id, "found": trail, "cursor": cursor, "uses": uses})


class RecallTrace(AuditorPage):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        found = trace_of(self.staff, parse_id(Trace.PREFIX, id), case_id=_case_id(request))
        return self.page("staff/audit/trace.html", {"id": id, "found": found})
