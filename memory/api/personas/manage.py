"""Making, renaming and deleting personas, and their managers."""

from django.urls import reverse
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right
from accounts.models import Principal
from memory.api.fields import Body, Name
from memory.api.personas.base import PersonasView, PersonaView, within_reach
from memory.api.personas.shapes import manager_shape, persona_shape, whole_list
from memory.api.replies import Reply, site_url
from memory.api.staff_idempotency import once_for_staff
from memory.lifecycle.erasure import erase
from memory.lifecycle.receipts import pass_for
from memory.personas import managers
from tenancy.ids import parse_id


class Named(Body):
    name = Name(max_length=managers.MAX_NAME_CHARS)


class NewManager(Body):
    user_id = Name()


class Personas(PersonasView):
    def get(self, request: Request) -> Response:
        personas = within_reach(self.credential, self.sender).order_by("principal__created_at")
        return Response(whole_list([persona_shape(persona) for persona in personas]))

    def post(self, request: Request) -> Response:
        name = self.body(Named)["name"]

        def action() -> Response:
            manager_id = managers.first_manager(self.sender) if self.sender else None
            persona = managers.create_persona(self.credential.actor, name, manager_id=manager_id)
            return Response(persona_shape(persona), 201)

        return once_for_staff(request, action, shown_once=())


class OnePersona(PersonaView):
    needs = {"GET": Right.LIST, "PATCH": Right.CHANGE_SETTINGS, "DELETE": Right.ERASE}

    def get(self, request: Request, id: str) -> Response:
        return Response(persona_shape(self.persona))

    def patch(self, request: Request, id: str) -> Response:
        managers.rename(self.caller, self.body(Named)["name"])
        self.persona.refresh_from_db()
        return Response(persona_shape(self.persona))

    def delete(self, request: Request, id: str) -> Response:
        erasure = erase(self.caller)
        receipt = reverse("console:receipt-file", args=[erasure.public_id, pass_for(erasure)])
        return Response({"id": erasure.public_id, "receipt_url": site_url(request) + receipt}, 202)


class Managers(PersonaView):
    needs = {"GET": Right.READ_SETTINGS, "POST": Right.CHANGE_SETTINGS}

    def get(self, request: Request, id: str) -> Response:
        return Response(whole_list([manager_shape(each) for each in managers.managers_of(self.caller)]))

    def post(self, request: Request, id: str) -> Response:
        return Response(manager_shape(managers.add_manager(self.caller, **self.body(NewManager))), 201)


class OneManager(PersonaView):
    needs = {"DELETE": Right.CHANGE_SETTINGS}

    def delete(self, request: Request, id: str, manager: str) -> Response:
        def action() -> Reply:
            managers.remove_manager(self.caller, parse_id(Principal.PREFIX, manager))
            return Reply(204)

        return self.write(action)
