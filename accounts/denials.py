"""Logging attempts that were refused. Nothing else commits with them, so each has its own transaction."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts.events import AccountEvent
from accounts.models import Credential
from audit import log as audit
from audit.models import Event
from tenancy.actor import Actor
from tenancy.errors import Forbidden
from tenancy.ids import any_id

# No rate limit counts a key that has ended, so whoever has one could fill the log.
ENDED_KEY_EVERY = timedelta(minutes=1)


@transaction.atomic
def log_denial(
    refusal: Forbidden, actor: Actor, *, principal: UUID | None, wanted: str | None, **details: audit.Detail
) -> None:
    """`wanted` is the id in the route, if it has one."""
    # Not bare hex, which would be an app's own id for a turn or a conversation.
    subject = any_id(wanted) if wanted and "_" in wanted else None
    event = AccountEvent.ACCESS_DENIED
    audit.record(event, actor=actor, principal=principal, subject=subject, reason=refusal.code, **details)


@transaction.atomic
def log_ended_key(credential: Credential) -> None:
    event, reason = AccountEvent.ACCESS_DENIED, "key_revoked" if credential.revoked_at else "key_expired"
    lately = Event.objects.filter(
        organisation_id=credential.organisation_id,
        action=event,
        occurred_at__gt=timezone.now() - ENDED_KEY_EVERY,
        actor_id=credential.id,
        reason=reason,
    )
    if not lately.exists():
        audit.record(event, actor=credential.actor, principal=credential.principal_id, reason=reason)
