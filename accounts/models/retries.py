from datetime import timedelta

from django.db import models
from django.utils import timezone

LIFETIME = timedelta(hours=24)


class StaffReply(models.Model):
    """The answer to an admin key's request with an Idempotency-Key. Only that request can decrypt it."""

    id = models.CharField(primary_key=True, max_length=64)
    request = models.CharField(max_length=64)
    # Null while the request is running.
    status = models.PositiveSmallIntegerField(null=True)
    encrypted_body = models.TextField(default="")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
