from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from tenancy.models import OwnedModel


class Trace(OwnedModel):
    """One recall, in ids and scores. The query is never kept."""

    PREFIX = "trc"

    conversation_id = models.TextField(null=True)
    turn_id = models.TextField(null=True)
    scope = models.TextField(null=True)
    token_budget = models.PositiveIntegerField()
    tokens = models.PositiveIntegerField()
    served = ArrayField(models.UUIDField())
    # In step: each memory that was weighed, its score, and why it was served or left out.
    candidates = ArrayField(models.UUIDField())
    scores = ArrayField(models.FloatField())
    outcomes = ArrayField(models.TextField())
    # Why the chosen embedder took no part, or not for every memory.
    degraded = models.CharField(max_length=32, default="")
    actor_kind = models.CharField(max_length=32)
    actor_id = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta(OwnedModel.Meta):
        indexes = (models.Index(fields=["owner_id", "created_at", "id"], name="trace_by_age"),)
