from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from accounts import groups
from accounts.models import Group
from memory.api.access.accounts import PersonBody, person_shape
from memory.api.access.base import AccessView
from memory.api.fields import Body, Name
from memory.api.shapes import Shape
from tenancy.ids import parse_id


class GroupBody(Body):
    name = Name(max_length=100)


def group_shape(group: Any) -> Shape:
    return {"id": group.public_id, "name": group.name, "size": group.size, "created_at": group.created_at}


class Groups(AccessView):
    def get(self, request: Request) -> Response:
        return self.listing(groups.groups_of(self.staff), group_shape)

    def post(self, request: Request) -> Response:
        return Response(group_shape(groups.create_group(self.staff, **self.body(GroupBody))), 201)


class OneGroup(AccessView):
    def get(self, request: Request, id: str) -> Response:
        return Response(group_shape(groups.access_group(self.staff, parse_id(Group.PREFIX, id))))

    def patch(self, request: Request, id: str) -> Response:
        group = groups.access_group(self.staff, parse_id(Group.PREFIX, id))
        return Response(group_shape(groups.rename_group(self.staff, group.id, **self.body(GroupBody))))

    def delete(self, request: Request, id: str) -> Response:
        groups.delete_group(self.staff, parse_id(Group.PREFIX, id))
        return Response(status=204)


class Members(AccessView):
    def get(self, request: Request, id: str) -> Response:
        members = groups.members_of(self.staff, parse_id(Group.PREFIX, id))
        return self.listing(members, lambda membership: person_shape(membership.principal))

    def post(self, request: Request, id: str) -> Response:
        group = groups.access_group(self.staff, parse_id(Group.PREFIX, id))
        membership = groups.add_member(self.staff, group.id, **self.body(PersonBody))
        return Response(person_shape(membership.principal), 201)


class OneMember(AccessView):
    def delete(self, request: Request, id: str, user_id: str) -> Response:
        groups.remove_member(self.staff, parse_id(Group.PREFIX, id), user_id)
        return Response(status=204)
