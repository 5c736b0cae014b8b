"""Queueing messages with the deletion that they announce."""

import hmac
from datetime import timedelta
from uuid import UUID, uuid5

from celery import current_app
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Principal
from memory.models import Delivery, Erasure, Memory, Webhook
from tenancy import redis
from tenancy.ids import public_id

QUEUE = "webhooks"
HISTORY = timedelta(days=30)


def user_ref(secret: str, user_id: str | None) -> str | None:
    """Names a person to a receiver that knows them, once their user id is gone from here."""
    return hmac.new(secret.encode(), user_id.encode(), "sha256").hexdigest() if user_id else None


def webhooks_of(organisation_id: UUID) -> QuerySet[Webhook]:
    return Webhook.objects.filter(organisation_id=organisation_id, removed_at=None)


def announce(
    type: Delivery.Type, subject_id: UUID, *, organisation_id: UUID, principal_id: UUID, **ids: str
) -> None:
    """Call it in the deletion's transaction."""
    for webhook in webhooks_of(organisation_id):
        data = {**ids, "user_ref": user_ref(webhook.secret, user_id_of(principal_id))}
        add_delivery(webhook, type, subject_id, principal_id=principal_id, data=data)


def announce_memories(memory_ids: list[UUID], *, organisation_id: UUID, principal_id: UUID) -> None:
    if not webhooks_of(organisation_id).exists():
        return
    for memory_id in memory_ids:
        announce(
            Delivery.Type.MEMORY_DELETED,
            memory_id,
            organisation_id=organisation_id,
            principal_id=principal_id,
            memory_id=public_id(Memory.PREFIX, memory_id),
        )


def announce_erasure(erasure: Erasure, user_id: str | None) -> None:
    """It takes the place of the person's other messages, which name their memories and conversations."""
    theirs = Delivery.objects.filter(principal_id=erasure.principal_id)
    theirs.exclude(type=Delivery.Type.PERSON_ERASED).delete()
    for webhook in webhooks_of(erasure.organisation_id):
        data = {"erasure_id": erasure.public_id, "user_ref": user_ref(webhook.secret, user_id)}
        add_delivery(
            webhook, Delivery.Type.PERSON_ERASED, erasure.id, principal_id=erasure.principal_id, data=data
        )


def user_id_of(principal_id: UUID) -> str | None:
    return Principal.objects.filter(id=principal_id).values_list("external_id", flat=True).first() or None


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
    if not any(callback is wake for _, callback, _ in connection.run_on_commit):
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
