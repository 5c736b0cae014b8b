from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from memory.models.metadata import FloatsAgain
from tenancy.models import OwnedModel

# The number of a proposal's copy, whose `memory_id` is the proposal's id. Versions count from 1.
PROPOSAL = 0


class PreservedCopy(OwnedModel):
    """One version of a memory that was deleted, edited away or erased while it had to be kept.

    It refers to no other row and uses no key, so it outlives an erasure. Only a case reads it.
    """

    memory_id = models.UUIDField()
    number = models.PositiveIntegerField()
    text = models.TextField()
    quotes = ArrayField(models.TextField())
    # What apps had sent along with the memory: objects of `data`, `agent_id`, `app_id` and `run_id`.
    metadata = models.JSONField(default=list, db_default=[], decoder=FloatsAgain)
    scope = models.TextField(null=True)
    # The owner's, once an erasure has taken it from everywhere else. Evidence must say whose it is.
    user_id = models.TextField(null=True)
    written_at = models.DateTimeField()
    preserved_at = models.DateTimeField(default=timezone.now)
    # What the rules ask about, so that a changed rule can judge it again.
    categories = ArrayField(models.TextField())
    type = models.CharField(max_length=16)
    created_at = models.DateTimeField()
    last_used_on = models.DateField(null=True)
    groups = ArrayField(models.UUIDField())
    deactivated_at = models.DateTimeField(null=True)

    class Meta(OwnedModel.Meta):
        constraints = (
            models.UniqueConstraint(fields=["owner_id", "memory_id", "number"], name="one_copy_a_version"),
        )
