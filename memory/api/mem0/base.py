"""What mem0's routes share. They name the person in the request, or only by the id of something of theirs."""

from collections.abc import Callable
from typing import Any, ClassVar
from uuid import UUID

from rest_framework.request import Request
from rest_framework.serializers import Serializer

from accounts.callers import Caller, caller_for_credential
from accounts.models import Credential
from accounts.rates import count_request
from memory.api.base import JSONView, KeyedView, PersonView
from memory.api.mem0.requests import Arguments
from memory.mem0.owners import caller_owning
from memory.models import Memory
from tenancy.errors import Forbidden, Invalid


class Mem0View(PersonView):
    schemes = ("token", "bearer")
    # What each method takes in its URL. Any other parameter is refused.
    parameters: ClassVar[dict[str, type[Serializer]]] = {}
    asked: dict[str, Any]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        KeyedView.initial(self, request, *args, **kwargs)
        if self.credential.kind == Credential.Kind.ADMIN:
            raise Forbidden("An admin key only works under /v1/admin/.")
        for name, values in request.query_params.lists():
            if len(values) > 1:
                raise Invalid.field(name[:64], "Give this once.")
        self.asked = self.query(self.parameters.get(str(request.method), Arguments))

    def act_for(self, user_id: str) -> Caller:
        if self.request.headers.get("X-User-Id", user_id) != user_id:
            raise Forbidden("X-User-Id names another person than user_id does.")
        return self.enter(caller_for_credential(self.credential, user_id))

    def owner_of(self, row_id: UUID, holds: Callable[[], bool]) -> Caller:
        """A token has its own person, and so has a service key that sends X-User-Id."""
        named = self.request.headers.get("X-User-Id")
        if named is None and self.credential.kind == Credential.Kind.SERVICE:
            return caller_owning(self.credential, row_id, holds)
        return caller_for_credential(self.credential, named)

    def owner_of_memory(self, memory_id: UUID) -> Caller:
        return self.owner_of(memory_id, Memory.objects.filter(id=memory_id).exists)

    def enter(self, caller: Caller) -> Caller:
        self.caller, self.principal_id = caller, caller.principal_id
        count_request(caller.principal_id)
        if self.request.method in self.needs:
            caller.require(self.needs[self.request.method])
        return caller

    def refuse_retry_key(self) -> None:
        if "Idempotency-Key" in self.request.headers:
            raise Invalid.field(
                "Idempotency-Key", "This call commits in several steps, so it can't take one."
            )


class Unsupported(JSONView):
    """Not a 404, which the client raises as "no such memory" and apps take for a deletion already done."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise Invalid(
            "This mem0 call is not supported. To remove a person, use delete_all or POST /v1/erasures.",
            code="unsupported",
        )
