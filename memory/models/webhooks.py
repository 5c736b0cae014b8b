import base64
import secrets
import uuid

from django.db import models
from django.utils import timezone

from tenancy.ids import public_id


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


class Webhook(models.Model):
    """An address at which one of the organisation's other systems hears of deletions."""

    PREFIX = "whk"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation_id = models.UUIDField(db_index=True)
    url = models.CharField(max_length=2_000)
    # Kept as it is, since signing needs it.
    secret = models.CharField(max_length=64, default=new_secret)
    created_at = models.DateTimeField(default=timezone.now)
    # The row stays, blanked, so that receipts go on showing what it was and wasn't told.
    removed_at = models.DateTimeField(null=True)

    @property
    def public_id(self) -> str:
        return public_id(self.PREFIX, self.id)


class Delivery(models.Model):
    """One message for one webhook. A control table: it holds ids only, and never the user id."""

    PREFIX = "msg"

    class Type(models.TextChoices):
        MEMORY_DELETED = "memory.deleted", "Memory deleted"
        CONVERSATION_DELETED = "conversation.deleted", "Conversation deleted"
        PERSON_ERASED = "person.erased", "Person erased"
        TEST = "webhook.test", "Test"

    class Status(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, editable=False)
    webhook = models.ForeignKey(Webhook, on_delete=models.PROTECT, related_name="deliveries", db_index=False)
    type = models.CharField(max_length=32, choices=Type)
    principal_id = models.UUIDField(null=True, db_index=True)
    subject_id = models.UUIDField()
    # Emptied once it is delivered.
    data = models.JSONField(default=dict)
    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    attempts = models.PositiveIntegerField(default=0)
    # A code, such as `timeout` or `http_500`. Nothing that the receiver says is kept.
    last_error = models.CharField(max_length=32, default="")
    created_at = models.DateTimeField(default=timezone.now)
    # Moved on while a worker sends it, and after a failure.
    send_after = models.DateTimeField(default=timezone.now)
    delivered_at = models.DateTimeField(null=True)

    class Meta:
        indexes = (
            models.Index(fields=["webhook", "created_at", "id"], name="delivery_by_age"),
            models.Index(fields=["send_after"], name="delivery_due", condition=models.Q(status="pending")),
        )

    @property
    def public_id(self) -> str:
        return public_id(self.PREFIX, self.id)
