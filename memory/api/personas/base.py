"""Who a credential is under /v1/personas: the app, a person who may be a manager, or the bot itself."""

from typing import Any

from django.db.models import QuerySet
from rest_framework.request import Request

from accounts.callers import Caller, caller_for_credential, is_persona_id
from accounts.models import Credential
from accounts.rates import count_request
from memory.api.base import KeyedView, PersonView
from memory.models import Persona
from memory.personas.managers import MANAGER_RIGHTS, as_manager, find_persona, personas_in, personas_of


def sender_of(credential: Credential, request: Request) -> Caller | None:
    """None for a service key that acts for no person, and so as the app."""
    user_id = request.headers.get("X-User-Id")
    if credential.kind == Credential.Kind.SERVICE and (user_id is None or is_persona_id(user_id)):
        return None
    return caller_for_credential(credential, user_id)


def within_reach(credential: Credential, sender: Caller | None) -> QuerySet[Persona]:
    personas = personas_in(credential.organisation_id)
    if sender is None:
        return personas
    return personas.filter(pk=sender.principal_id) if sender.persona else personas_of(sender)


class PersonaView(PersonView):
    """`caller` is for the persona in the route."""

    persona: Persona
    sender: Caller | None

    def caller_for(self, request: Request) -> Caller:
        self.sender = sender_of(self.credential, request)
        self.persona = find_persona(within_reach(self.credential, self.sender), self.kwargs["id"])
        if self.sender is None:
            return Caller(self.credential.actor, self.persona.pk, MANAGER_RIGHTS, persona=True)
        return self.sender if self.sender.persona else as_manager(self.sender, self.persona)


class PersonasView(KeyedView):
    sender: Caller | None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.sender = sender_of(self.credential, request)
        count_request(self.sender.principal_id if self.sender else self.credential.id)
