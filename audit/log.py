"""The one way to write an audit event."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import TypeAlias
from uuid import UUID

from django.db import connection

from audit.models import Event
from tenancy.actor import Actor
from tenancy.statements import insert

Value: TypeAlias = str | int | float | bool | UUID | None
Detail: TypeAlias = Value | Sequence[Value]

_CODE = re.compile(r"[a-z0-9_.:-]{0,64}")


def record(
    action: StrEnum,
    *,
    actor: Actor,
    principal: UUID | None = None,
    subject: UUID | None = None,
    reason: str = "",
    **details: Detail,
) -> Event:
    """Append an event to the transaction that makes the change."""
    if not connection.in_atomic_block:
        raise RuntimeError("An audit event must commit together with its change.")
    event = Event(
        organisation_id=actor.organisation_id,
        principal_id=principal,
        action=action,
        actor_kind=actor.kind,
        actor_id=actor.id,
        subject_id=subject,
        reason=_code(reason),
        details={name: _plain(value) for name, value in details.items()},
    )
    insert(event)
    return event


def _plain(value: Detail) -> object:
    if isinstance(value, str):
        return _code(value)
    if isinstance(value, Sequence):
        return [_plain(item) for item in value]
    return value.hex if isinstance(value, UUID) else value


def _code(value: str) -> str:
    """Nothing can be taken out of the log again, so refuse whatever looks like prose."""
    if not _CODE.fullmatch(value):
        raise ValueError("Audit events hold codes, never text.")
    return str(value)
