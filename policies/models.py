import uuid

from django.db import models
from django.utils import timezone

from accounts.models import Organisation


class PolicyVersion(models.Model):
    """An organisation's rules at one time. Each write names the version that judged it."""

    APPEND_ONLY = True

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(Organisation, on_delete=models.PROTECT, related_name="+", db_index=False)
    version = models.PositiveIntegerField()
    rules = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["organisation", "version"], name="one_policy_a_version"),
        )

    def __str__(self) -> str:
        return f"version {self.version}"
