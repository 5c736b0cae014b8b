"""Sending what is due, and trying again with growing pauses."""

import logging
import socket
import time
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

import orjson
from django.db.models import F
from django.utils import timezone
from redis import RedisError

from memory.models import Delivery
from memory.webhooks import outbox
from memory.webhooks.post import post, signed_headers
from tenancy import redis

logger = logging.getLogger(__name__)

# Seconds between attempts: ten in all, over about three days.
PAUSES = (5, 60, 300, 1_800, 7_200, 18_000, 36_000, 86_400, 86_400)
SHIFT_SECONDS = 5.0
LEASE = timedelta(seconds=30)


def send_due() -> None:
    """One worker process on each machine at most, so slow receivers leave the others free for deletions."""
    slot = redis.client().lock(f"memsteward:webhooks:{socket.gethostname()}", timeout=LEASE.seconds)
    with suppress(RedisError):  # The sweep wakes us again.
        if not slot.acquire(blocking=False):
            return
        try:
            more = _shift()
        finally:
            slot.release()
        if more:
            outbox.wake()


def _shift() -> bool:
    """Says whether time ran out. A receiver that fails sits out the shift, so it can't starve the others."""
    deadline = time.monotonic() + SHIFT_SECONDS
    failing: set[UUID] = set()
    while time.monotonic() < deadline:
        waiting = outbox.due().exclude(webhook__in=failing).select_related("webhook")
        delivery = waiting.order_by("send_after").first()
        if delivery is None:
            return False
        if not _attempt(delivery):
            failing.add(delivery.webhook_id)
            # Its backlog goes to the end of the line, or the next shift would begin with it again.
            outbox.due().filter(webhook=delivery.webhook).update(send_after=timezone.now())
    return True


def _attempt(delivery: Delivery) -> bool:
    claimed = outbox.due().filter(id=delivery.id, attempts=delivery.attempts)
    if not claimed.update(send_after=timezone.now() + LEASE, attempts=F("attempts") + 1):
        return True
    webhook, body = delivery.webhook, _body(delivery)
    error = post(webhook.url, signed_headers(webhook.secret, delivery.public_id, body), body)
    row, now = Delivery.objects.filter(id=delivery.id), timezone.now()
    if not error:
        row.update(status=Delivery.Status.DELIVERED, delivered_at=now, last_error="", data={})
    elif delivery.attempts < len(PAUSES) and not webhook.removed_at:
        row.update(last_error=error, send_after=now + timedelta(seconds=PAUSES[delivery.attempts]))
    else:
        row.update(last_error=error, status=Delivery.Status.FAILED)
        logger.error("Webhook %s never took %s (%s)", webhook.public_id, delivery.public_id, error)
    return not error


def _body(delivery: Delivery) -> bytes:
    data = dict(delivery.data)
    if delivery.principal_id is not None and delivery.type != Delivery.Type.PERSON_ERASED:
        # Looked up now and never stored, so a message that waits doesn't keep an erased person's id.
        data["user_id"] = outbox.user_id_of(delivery.principal_id)
    message = {"type": delivery.type, "timestamp": delivery.created_at, "data": data}
    return orjson.dumps(message, option=orjson.OPT_UTC_Z)
