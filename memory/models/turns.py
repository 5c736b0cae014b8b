from datetime import timedelta

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from tenancy.models import OwnedModel

# Just under a day, which leaves the worker time to keep the promise of a day at most.
TEXT_LIFETIME = timedelta(hours=23)


class Turn(OwnedModel):
    """One exchange of a chat. The row outlives its text, so that sending the turn again changes nothing."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        DONE = "done"
        SKIPPED = "skipped"
        FAILED = "failed"

    turn_id = models.TextField()
    conversation_id = models.TextField()
    channel = models.TextField()
    scope = models.TextField(null=True)
    occurred_at = models.DateTimeField()
    status = models.CharField(max_length=16, choices=Status)
    # Why the last try failed, as a code.
    failure = models.CharField(max_length=32, default="")
    # Masked, and only until extraction ends.
    user_messages = ArrayField(models.TextField(), null=True)
    tokens_received = models.PositiveIntegerField()
    tokens_counted = models.PositiveIntegerField()
    accepted = ArrayField(models.UUIDField(), default=list)
    pending = ArrayField(models.UUIDField(), default=list)
    rejected = ArrayField(models.TextField(), default=list)
    actor_kind = models.CharField(max_length=32)
    actor_id = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta(OwnedModel.Meta):
        constraints = (models.UniqueConstraint(fields=["owner_id", "turn_id"], name="one_turn_an_id"),)
        indexes = (
            models.Index(fields=["owner_id", "conversation_id"], name="turn_by_conversation"),
            models.Index(
                fields=["owner_id", "created_at"],
                name="turn_with_text",
                condition=models.Q(user_messages__isnull=False),
            ),
        )
