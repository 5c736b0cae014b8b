"""What an admin does with the organisation's webhooks."""

from enum import StrEnum
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Count, Max, Q, QuerySet
from django.utils import timezone

from accounts.callers import Staff
from accounts.models import Role
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind
from memory.models import Delivery, Webhook
from memory.webhooks import outbox
from memory.webhooks.targets import EXPLANATIONS, BadTarget, checked_target
from tenancy.actor import Actor
from tenancy.errors import Invalid, NotFound

MAX_WEBHOOKS = 10


class WebhookEvent(StrEnum):
    ADDED = "webhook.added"
    REMOVED = "webhook.removed"
    TESTED = "webhook.tested"
    RETRIED = "webhook.retried"


def visible_webhooks(staff: Staff) -> QuerySet[Webhook]:
    """Adds `pending`, `failed` and `last_delivered_at`. Only admins: a URL can hold a token."""
    staff.require(Role.ADMIN)
    return outbox.webhooks_of(staff.organisation_id).annotate(
        pending=Count("deliveries", filter=Q(deliveries__status=Delivery.Status.PENDING)),
        failed=Count("deliveries", filter=Q(deliveries__status=Delivery.Status.FAILED)),
        last_delivered_at=Max("deliveries__delivered_at"),
    )


def access_webhook(staff: Staff, webhook_id: UUID) -> Webhook:
    webhook = visible_webhooks(staff).filter(id=webhook_id).first()
    if webhook is None:
        raise NotFound
    return webhook


def add_webhook(staff: Staff, url: str) -> Webhook:
    staff.require(Role.ADMIN)
    existing = list(outbox.webhooks_of(staff.organisation_id).values_list("url", flat=True))
    if url in existing:
        raise Invalid.field("url", "There is already a webhook with this URL.")
    if len(existing) >= MAX_WEBHOOKS:
        raise Invalid.field("url", f"The limit is {MAX_WEBHOOKS} webhooks. Remove one first.")
    try:
        checked_target(url)
    except BadTarget as refusal:
        raise Invalid.field("url", EXPLANATIONS[refusal.code]) from None
    with transaction.atomic():
        webhook = Webhook.objects.create(organisation_id=staff.organisation_id, url=url)
        audit.record(WebhookEvent.ADDED, actor=staff.actor, subject=webhook.id)
    return access_webhook(staff, webhook.id)


def remove_webhook(staff: Staff, webhook_id: UUID) -> None:
    retire(access_webhook(staff, webhook_id).id, actor=staff.actor)


@transaction.atomic
def retire(webhook_id: UUID, *, actor: Actor) -> None:
    live = outbox.webhooks_of(actor.organisation_id).filter(id=webhook_id)
    if live.update(removed_at=timezone.now(), url="", secret=""):
        undelivered = Delivery.objects.filter(webhook=webhook_id, delivered_at=None)
        undelivered.update(status=Delivery.Status.FAILED, last_error="removed", data={})
        audit.record(WebhookEvent.REMOVED, actor=actor, subject=webhook_id)
        ledger.record(Kind.WEBHOOK_REMOVED, organisation=actor.organisation_id, subject=webhook_id)


@transaction.atomic
def send_test(staff: Staff, webhook_id: UUID) -> Delivery:
    webhook = access_webhook(staff, webhook_id)
    audit.record(WebhookEvent.TESTED, actor=staff.actor, subject=webhook.id)
    return outbox.add_delivery(webhook, Delivery.Type.TEST, uuid4(), principal_id=None, data={})


@transaction.atomic
def retry_undelivered(staff: Staff, webhook_id: UUID) -> int:
    """Send at once whatever waits or has failed, each with a full set of attempts."""
    undelivered = access_webhook(staff, webhook_id).deliveries.filter(delivered_at=None)
    count = undelivered.update(status=Delivery.Status.PENDING, attempts=0, send_after=timezone.now())
    audit.record(WebhookEvent.RETRIED, actor=staff.actor, subject=webhook_id, messages=count)
    outbox.wake_on_commit()
    return count
