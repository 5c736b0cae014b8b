"""An app's metadata: what it may hold, and its way from a turn to the memories that come of the turn."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

import orjson
from django.conf import settings

from accounts.callers import Caller
from memory.language.secrets import holds_secret
from memory.language.terms import holds_term
from memory.models import Evidence, Metadata, Turn
from memory.models.metadata import LABELS
from memory.reasons import Reason
from memory.write.candidates import Candidate
from policies.policy import policy_of
from tenancy.errors import Invalid, Refused


def check_metadata(caller: Caller, data: dict[str, Any]) -> None:
    """It is never given to a model by us, so of the gate's rows only those about keeping it apply."""
    if len(orjson.dumps(data)) > settings.MAX_METADATA_BYTES:
        raise Invalid.field("metadata", f"The limit is {settings.MAX_METADATA_BYTES:,} bytes of JSON.")
    terms = policy_of(caller.organisation_id, caller.principal_id).rules.blocked_terms
    for line in _lines("", data):
        reason = Reason.SECRET if holds_secret(line) else holds_term(line, terms) and Reason.BLOCKED_TERM
        if reason:
            raise Refused(f"metadata: {reason.label}", code=reason.value, fields={"metadata": [reason.label]})


def _lines(key: str, value: Any) -> Iterator[str]:
    """Each value after its key, since "hunter2" is a secret only under a key such as "password"."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield name
            yield from _lines(name, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _lines(key, inner)
    elif value is not None and not isinstance(value, bool):
        yield f"{key}: {value}"


def with_expiry(turn: Turn, candidates: list[Candidate]) -> list[Candidate]:
    """The app's date for the turn, unless the user's own words name an earlier one."""
    latest: datetime | None = turn.metadata.values_list("expires_at", flat=True).first()
    if latest is None:
        return candidates
    return [replace(each, expires_at=min(each.expires_at or latest, latest)) for each in candidates]


def hand_on(turn: Turn) -> None:
    """Once a turn is written: give its metadata to all that it backs, new or not."""
    waiting = turn.metadata.values("data", *LABELS).first()
    if waiting is None:
        return
    if any(value is not None for value in waiting.values()):
        backed = Evidence.objects.filter(conversation_id=turn.conversation_id, turn_id=turn.turn_id)
        Metadata.objects.bulk_create(
            Metadata(memory_id=memory_id, proposal_id=proposal_id, **waiting)
            for memory_id, proposal_id in set(backed.values_list("memory", "proposal"))
        )
    turn.metadata.all().delete()
