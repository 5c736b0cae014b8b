from typing import Any
from uuid import UUID

from django.http import StreamingHttpResponse
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Role
from audit.models import Verification
from audit.search import Filters
from memory.api.access.base import AccessView
from memory.api.fields import Body, Choice, Moment, Name, Text
from memory.api.replies import site_url
from memory.api.requests import PageQuery
from memory.api.shapes import Shape
from memory.auditing import verifications
from memory.auditing.exports import FORMATS, export_events
from memory.auditing.log import filters_for, find_events
from memory.auditing.traces import trace_of
from memory.auditing.trail import Step, trail_of
from memory.models import Memory, Trace
from policies.models import Case
from tenancy.ids import parse_id

_TRACE_FIELDS = ("conversation_id", "turn_id", "token_budget", "tokens", "degraded")


class EventQuery(serializers.Serializer):
    person = Name(required=False)
    actor = Name(required=False)
    action = Name(required=False)
    reason = Name(required=False)
    subject = Name(required=False)
    denied = serializers.BooleanField(required=False)
    since = Moment(required=False)
    until = Moment(required=False)


class FormatQuery(serializers.Serializer):
    format = Choice(list(FORMATS), default="jsonl")


class TrailQuery(serializers.Serializer):
    person = Name(required=False)
    uses = serializers.BooleanField(default=True)


class VerificationBody(Body):
    keys = serializers.ListField(child=Text(), required=False)
    checkpoint = serializers.DictField(required=False, allow_null=True)


def step_shape(step: Step) -> Shape:
    return step._asdict() | {
        "actor": step.actor._asdict(),
        "quotes": [each._asdict() for each in step.quotes],
    }


def verification_shape(verification: Verification) -> Shape:
    return {
        "id": verification.public_id,
        "status": verifications.outcome_of(verification),
        "percent": verification.percent,
        "report": verifications.report_of(verification),
        "created_at": verification.created_at,
    }


class AuditorView(AccessView):
    def admit(self, request: Request) -> None:
        self.staff.require(Role.AUDITOR)

    def filters(self) -> Filters:
        return filters_for(self.staff, **self.query(EventQuery))

    def case_id(self) -> UUID | None:
        given = self.request.query_params.get("case")
        return None if given is None else parse_id(Case.PREFIX, given)

    def page(self) -> dict[str, Any]:
        asked = self.query(PageQuery)
        return {"size": asked["limit"], "cursor": asked["cursor"]}

    def link_to(self, cursor: str | None) -> str | None:
        query = self.request.query_params.copy()
        query["cursor"] = cursor or ""
        return cursor and f"{site_url(self.request)}{self.request.path}?{query.urlencode()}"


class Events(AuditorView):
    def get(self, request: Request) -> Response:
        found = find_events(self.staff, self.filters(), **self.page())
        return Response(
            {"items": [line.as_json() for line in found.items], "next": self.link_to(found.cursor)}
        )


class Export(AuditorView):
    def get(self, request: Request) -> StreamingHttpResponse:
        return export_events(self.staff, self.filters(), **self.query(FormatQuery))


class MemoryTrail(AuditorView):
    def get(self, request: Request, id: str) -> Response:
        asked = self.query(TrailQuery) | self.page()
        trail = trail_of(self.staff, parse_id(Memory.PREFIX, id), case_id=self.case_id(), **asked)
        return Response(
            {
                "id": id,
                "person": trail.person._asdict(),
                "status": trail.status,
                "cases": [case.public_id for case in trail.cases],
                "items": [step_shape(step) for step in trail.steps],
                "next": self.link_to(trail.cursor),
            }
        )


class RecallTrace(AuditorView):
    def get(self, request: Request, id: str) -> Response:
        recalled = trace_of(self.staff, parse_id(Trace.PREFIX, id), case_id=self.case_id())
        trace = recalled.trace
        return Response(
            {
                "id": id,
                "event": recalled.event.as_json(),
                "trace": trace and {name: getattr(trace, name) for name in _TRACE_FIELDS},
                "cases": [case.public_id for case in recalled.cases],
                "items": [each._asdict() | {"quote": each.quote._asdict()} for each in recalled.weighed],
                "next": None,
            }
        )


class NewestCheckpoint(AuditorView):
    def get(self, request: Request) -> Response:
        return Response(verifications.export_checkpoint(self.staff))


class Verifications(AuditorView):
    def get(self, request: Request) -> Response:
        return self.listing(verifications.verifications_of(self.staff), verification_shape)

    def post(self, request: Request) -> Response:
        asked = verifications.request_verification(self.staff, **self.body(VerificationBody))
        return Response(verification_shape(asked), 202)


class OneVerification(AuditorView):
    def get(self, request: Request, id: str) -> Response:
        found = verifications.access_verification(self.staff, parse_id(Verification.PREFIX, id))
        return Response(verification_shape(found))


urlpatterns = [
    path("events", Events.as_view(), name="audit-events"),
    path("export", Export.as_view(), name="audit-export"),
    path("memories/<id>", MemoryTrail.as_view(), name="audit-trail"),
    path("traces/<id>", RecallTrace.as_view(), name="audit-trace"),
    path("checkpoint", NewestCheckpoint.as_view(), name="audit-checkpoint"),
    path("verifications", Verifications.as_view(), name="audit-verifications"),
    path("verifications/<id>", OneVerification.as_view(), name="audit-verification"),
]
