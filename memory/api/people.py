from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Principal
from accounts.people import access_person, people_of, principal_id_for
from memory.api.access.base import AccessView
from memory.api.fields import Body, Flag, Name
from memory.api.shapes import Shape
from memory.lifecycle.oversight import (
    deadline_of,
    forget_as_admin,
    open_erasures,
    set_admin_pause,
    summary_of,
)
from memory.models import Erasure, Memory
from tenancy.ids import parse_id


class LookupBody(Body):
    user_id = Name()


class PauseBody(Body):
    paused_by_admin = Flag()


class DeletionBody(Body):
    memory_id = Name()


def person_shape(person: Principal) -> Shape:
    return {
        "id": person.public_id,
        "user_id": person.external_id,
        "created_at": person.created_at,
        "deactivated_at": person.deactivated_at,
        **summary_of(person)._asdict(),
    }


def open_erasure_shape(erasure: Erasure) -> Shape:
    return {
        "id": erasure.public_id,
        "status": erasure.status,
        "requested_at": erasure.created_at,
        **deadline_of(erasure)._asdict(),
    }


class People(AccessView):
    def get(self, request: Request) -> Response:
        return self.listing(people_of(self.staff), person_shape)


class Lookup(AccessView):
    def post(self, request: Request) -> Response:
        """A POST, so that the user id is in no URL."""
        principal_id = principal_id_for(self.staff, self.body(LookupBody)["user_id"])
        return Response(person_shape(access_person(self.staff, principal_id)))


class OnePerson(AccessView):
    def get(self, request: Request, id: str) -> Response:
        return Response(person_shape(access_person(self.staff, parse_id(Principal.PREFIX, id))))

    def patch(self, request: Request, id: str) -> Response:
        person = access_person(self.staff, parse_id(Principal.PREFIX, id))
        set_admin_pause(self.staff, person.id, paused=self.body(PauseBody)["paused_by_admin"])
        return Response(person_shape(person))


class Deletions(AccessView):
    def post(self, request: Request, id: str) -> Response:
        person = access_person(self.staff, parse_id(Principal.PREFIX, id))
        forget_as_admin(self.staff, person.id, parse_id(Memory.PREFIX, self.body(DeletionBody)["memory_id"]))
        return Response(status=204)


class OpenErasures(AccessView):
    def get(self, request: Request) -> Response:
        return self.listing(open_erasures(self.staff), open_erasure_shape)
