"""Whom a model acts for. Only the request's headers say, and the model doesn't write those."""

from dataclasses import dataclass, replace
from uuid import UUID

from django.db import transaction
from django.http import HttpRequest
from rest_framework.exceptions import ValidationError

from accounts.callers import AGENT_RIGHTS, Caller, caller_for_credential
from accounts.credentials import authenticate
from accounts.events import AccountEvent
from accounts.models import Credential
from accounts.oauth.connections import authenticate_app
from accounts.oauth.consent import MCP_PATH
from accounts.oauth.randomness import ACCESS_PREFIX
from accounts.rates import count_request
from audit import log as audit
from memory.api.fields import Name
from memory.api.replies import site_url
from tenancy.errors import Forbidden, Invalid, Unauthenticated


@dataclass(frozen=True, slots=True)
class Agent:
    credential: Credential
    caller: Caller
    conversation_id: str
    # For links.
    site: str


def admit(request: HttpRequest) -> Agent:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    secret, site = secret.strip(), site_url(request)
    if scheme.lower() != "bearer":
        raise Unauthenticated
    if secret.startswith(ACCESS_PREFIX):
        credential = authenticate_app(secret, audience=site + MCP_PATH)
    else:
        credential = authenticate(secret)
    try:
        caller = caller_for_credential(credential, request.headers.get("X-User-Id"))
    except Forbidden:
        log(AccountEvent.ACCESS_DENIED, credential, None)
        raise
    count_request(caller.principal_id)
    if not caller.persona:
        # Whatever the key may do elsewhere, here a model holds it.
        caller = replace(caller, rights=caller.rights & AGENT_RIGHTS)
    return Agent(credential, caller, _conversation_of(request, credential), site)


def _conversation_of(request: HttpRequest, credential: Credential) -> str:
    """The limit on inferred writes counts by conversation, so a model must not be able to name a new one."""
    given = request.headers.get("X-Conversation-Id", f"mcp-{credential.public_id}")
    try:
        return str(Name().run_validation(given))
    except ValidationError:
        raise Invalid.field("X-Conversation-Id", "Give 1 to 200 characters, or leave it out.") from None


@transaction.atomic
def log(event: AccountEvent, credential: Credential, principal_id: UUID | None, tool: str = "") -> None:
    audit.record(event, actor=credential.actor, principal=principal_id, route="mcp", method=tool)
