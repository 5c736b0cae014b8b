from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Role
from memory.api.access.base import AccessView
from memory.api.fields import Body, Flag, Name, Text
from memory.api.replies import site_url
from memory.api.requests import PageQuery
from memory.api.shapes import Shape
from memory.lifecycle.case_records import Record
from memory.lifecycle.discovery import MAX_SEARCH_CHARS, custodians_of, review
from policies.cases import manage
from policies.cases.grants import access_case, cases_of, members_of
from policies.models import Case
from tenancy.ids import parse_id


class CaseBody(Body):
    name = Name()
    custodians = serializers.ListField(child=Name())
    hold = Flag(required=False)
    starts_on = serializers.DateField(required=False, allow_null=True)
    ends_on = serializers.DateField(required=False, allow_null=True)


class HoldBody(Body):
    hold = Flag()


class MemberBody(Body):
    member = Name()


class CustodianQuery(serializers.Serializer):
    custodian = Name()


class SearchBody(Body):
    custodian = Name()
    query = Text(max_length=MAX_SEARCH_CHARS, allow_blank=True, required=False)


def case_shape(case: Case) -> Shape:
    fields = ("name", "starts_on", "ends_on", "hold", "grace_until", "created_at")
    return {"id": case.public_id, **{name: getattr(case, name) for name in fields}}


def whole_case_shape(case: Case) -> Shape:
    return case_shape(case) | {
        "custodians": [{"id": key, "user_id": name} for key, name in custodians_of(case).items()],
        "members": [{"id": each.id, "name": each.name, "active": each.active} for each in members_of(case)],
    }


def record_shape(record: Record) -> Shape:
    fields = ("version", "text", "quotes", "metadata", "type", "scope", "state", "written_at")
    return {"memory_id": record.memory, **{name: getattr(record, name) for name in fields}}


class CaseView(AccessView):
    def admit(self, request: Request) -> None:
        self.staff.require(Role.EDISCOVERY)

    def case(self, id: str) -> Case:
        return access_case(self.staff, parse_id(Case.PREFIX, id))

    def findings(self, case: Case, asked: dict[str, Any]) -> Response:
        page, query = self.query(PageQuery), self.request.query_params.copy()
        found = review(self.staff, case.id, size=page["limit"], cursor=page["cursor"], **asked)
        query["cursor"] = found.cursor or ""
        following = f"{site_url(self.request)}{self.request.path}?{query.urlencode()}"
        return Response({"items": list(map(record_shape, found.items)), "next": found.cursor and following})


class Cases(CaseView):
    def get(self, request: Request) -> Response:
        return self.listing(cases_of(self.staff), case_shape)

    def post(self, request: Request) -> Response:
        return Response(whole_case_shape(manage.open_case(self.staff, **self.body(CaseBody))), 201)


class OneCase(CaseView):
    def get(self, request: Request, id: str) -> Response:
        return Response(whole_case_shape(self.case(id)))

    def patch(self, request: Request, id: str) -> Response:
        return Response(
            whole_case_shape(manage.set_hold(self.staff, self.case(id).id, **self.body(HoldBody)))
        )


class Members(CaseView):
    def post(self, request: Request, id: str) -> Response:
        case = manage.add_member(self.staff, self.case(id).id, **self.body(MemberBody))
        return Response(whole_case_shape(case), 201)


class OneMember(CaseView):
    def delete(self, request: Request, id: str, member: str) -> Response:
        manage.remove_member(self.staff, self.case(id).id, member)
        return Response(status=204)


class Memories(CaseView):
    def get(self, request: Request, id: str) -> Response:
        return self.findings(self.case(id), self.query(CustodianQuery))


class Search(CaseView):
    shown_once = ("items",)

    def post(self, request: Request, id: str) -> Response:
        """A POST, so that the words are in no URL."""
        return self.findings(self.case(id), self.body(SearchBody))
