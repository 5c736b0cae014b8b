"""Queueing messages with the deletion that they announce."""

import hmac
from datetime import timedelta
from uuid import UUID, uuid5

from celery import current_app
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Principal
from memory.models import Delivery, Webhook
from tenancy import redis

QUEUE = "webhooks"
HISTORY = timedelta(days=30)


def user_ref(secret: str, user_id: str) -> str:
    """Names a person to a receiver that knows them, once their user id is gone from here."""
    return hmac.new(secret.encode(), user_id.encode(), "sha256").hexdigest()


def webhooks_of(organisation_id: UUID) -> QuerySet[Webhook]:
    return Webhook.objects.filter(organisation_id=organisation_id, removed_at=None)


def announce(
    type: Delivery.Type, subject_id: UUID, *, organisation_id: UUID, principal_id: UUID, **ids: str
) -> None:
    """Call it in the deletion's transaction, while the principal still has its user id."""
    webhooks = list(webhooks_of(organisation_id))
    if not webhooks:
        return
    user_id = Principal.objects.filter(id=principal_id).values_list("external_id", flat=True).first()
    for webhook in webhooks:
        data = {**ids, "user_ref": user_ref(webhook.secret, user_id) if user_id else None}
        add_delivery(webhook, type, subject_id, principal_id=principal_id, data=data)


def add_delivery(
    webhook: Webhook, type: Delivery.Type, subject_id: UUID, *, principal_id: UUID | None, data: dict
) -> Delivery:
    # The id is derived, so a receiver can tell that a message replayed after a restore is not new.
    delivery = Delivery(
        id=uuid5(webhook.id, f"{type}/{subject_id.hex}"),
        webhook=webhook,
        type=type,
        subject_id=subject_id,
        principal_id=principal_id,
        data=data,
    )
    Delivery.objects.bulk_create([delivery], ignore_conflicts=True)
    wake_on_commit()
    return delivery


def wake_on_commit() -> None:
    if not any(callback is wake for _, callback, _ in connection.run_on_commit):  # type: ignore[misc]
        transaction.on_commit(wake, robust=True)


def wake() -> None:
    if not redis.breaker.resting:
        with redis.breaker.tolerating_outage():
            current_app.send_task("memory.send_webhooks", queue=QUEUE, ignore_result=True)


def due() -> QuerySet[Delivery]:
    return Delivery.objects.filter(status=Delivery.Status.PENDING, send_after__lte=timezone.now())


def drop_old_deliveries() -> None:
    """An erasure's stay, for its receipt."""
    old = Delivery.objects.filter(created_at__lte=timezone.now() - HISTORY)
    old.exclude(status=Delivery.Status.PENDING).exclude(type=Delivery.Type.PERSON_ERASED).delete()
