from datetime import timedelta

from django.db import models
from django.utils import timezone

from tenancy.models import OwnedModel

LIFETIME = timedelta(hours=24)


class IdempotentReply(OwnedModel):
    """The answer to a request with an Idempotency-Key, in ids and codes. A replay reads text afresh."""

    key = models.BinaryField()
    request = models.BinaryField()
    reply = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta(OwnedModel.Meta):
        constraints = (models.UniqueConstraint(fields=["owner_id", "key"], name="one_reply_a_key"),)
