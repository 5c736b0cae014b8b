"""Stored codes in a person's words. A code that has no words yet still gets a true, plain sentence."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Value

from accounts.callers import Caller
from accounts.models import Credential, User
from memory.reasons import Reason
from tenancy.actor import ActorKind

TRY_IT = "try-it"

_CHANNELS = {
    "console": "This console",
    "api": "API",
    "chat": "Chat",
    "import": "Import",
    "mcp": "MCP",
    TRY_IT: "Try it",
}
# The reasons whose usual wording speaks about the person instead of to them.
_TO_THE_PERSON: dict[str, str] = {
    Reason.UNTRUSTED_ORIGIN: "It came from a document or tool, not from your own words.",
    Reason.NO_EVIDENCE: "It could not be found in your own words.",
    Reason.FORGOTTEN: "You deleted it before, so it doesn’t come back by itself.",
    Reason.STORE_FULL: "You have reached the limit on memories. Delete some to make room.",
}
_ACTORS: dict[str, str] = {
    ActorKind.SYSTEM: "Memsteward",
    ActorKind.OPERATOR: "The server’s operator",
    ActorKind.ADMIN_KEY: "Your organisation",
    ActorKind.PORTAL: "You",
}


def channel_name(channel: str) -> str:
    return _CHANNELS.get(channel, channel)


def explain(reason: str) -> str:
    if reason not in Reason.values:
        return "It didn’t pass one of the checks."
    return _TO_THE_PERSON.get(reason) or Reason(reason).label


class Actors:
    """Who is behind these actor ids: the person, or an app by the name of its key. It takes one query."""

    def __init__(self, caller: Caller, ids: Iterable[UUID | None]) -> None:
        keys = Credential.objects.filter(organisation_id=caller.organisation_id, id__in=set(ids))
        users = User.objects.filter(principal_id=caller.principal_id).values_list("id", Value("You"))
        self._names = dict(keys.values_list("id", "name").union(users))

    def name(self, kind: str, id: UUID | None) -> str:
        unnamed = "Your organisation" if kind == ActorKind.USER else "An app"
        return _ACTORS.get(kind) or (id and self._names.get(id)) or unnamed
