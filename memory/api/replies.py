"""A write's answer as ids and codes. It can be stored for a retry without storing anyone's text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Caller
from accounts.links import url_of
from accounts.preferences import read_settings
from memory.access import access_memory, access_proposal, access_turn
from memory.api import shapes
from memory.api.errors import problem_body
from memory.api.personas.shapes import checkpoint_shape, file_shape
from memory.personas.files import access_file
from memory.personas.history import access_checkpoint
from memory.write.candidates import Outcome, Result
from tenancy.scope import owner_scope


@dataclass(frozen=True, slots=True)
class Reply:
    """`shows` names a row to read when answering; without it, `value` is the body."""

    status: int
    shows: str | None = None
    value: Any = None

    def render(self, request: Request, caller: Caller) -> Response:
        if self.shows is None:
            return Response(self.value, self.status)
        with owner_scope(caller.principal_id):
            return Response(_SHOW[self.shows](request, caller, self.value), self.status)


def site_url(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"


_SHOW: dict[str, Callable[[Request, Caller, str], shapes.Shape]] = {
    "memory": lambda _, caller, key: shapes.memory_shape(access_memory(caller, UUID(key))),
    "proposal": lambda _, caller, key: shapes.proposal_shape(access_proposal(caller, UUID(key))),
    "turn": lambda _, caller, key: shapes.turn_shape(access_turn(caller, key)),
    "settings": lambda _, caller, key: shapes.settings_shape(read_settings(caller)),
    "file": lambda _, caller, key: file_shape(access_file(caller, Q(memory=UUID(key)))),
    "checkpoint": lambda _, caller, key: checkpoint_shape(access_checkpoint(caller, UUID(key))),
    "link": lambda request, _, key: {"url": url_of(UUID(key), site_url(request))},
}


def reply_for(outcome: Outcome, *, stored: int, merged: int = 200) -> Reply:
    if outcome.memory is not None:
        return Reply(stored if outcome.result == Result.STORED else merged, "memory", outcome.memory.id.hex)
    if outcome.proposal is not None:
        return Reply(202, "proposal", outcome.proposal.id.hex)
    problem = outcome.problem()
    return Reply(problem.status, value=problem_body(problem))
