from django.db import models
from django.utils import timezone


class Event(models.Model):
    """One thing that happened, in ids, codes and counts. It outlives whatever it names."""

    APPEND_ONLY = True

    id = models.BigAutoField(primary_key=True)
    occurred_at = models.DateTimeField(default=timezone.now)
    organisation_id = models.UUIDField()
    principal_id = models.UUIDField(null=True)
    action = models.CharField(max_length=64)
    actor_kind = models.CharField(max_length=32)
    actor_id = models.UUIDField(null=True)
    subject_id = models.UUIDField(null=True)
    reason = models.CharField(max_length=64, default="")
    details = models.JSONField(default=dict)

    class Meta:
        indexes = (
            models.Index(fields=["organisation_id", "id"], name="audit_by_organisation"),
            models.Index(fields=["organisation_id", "action", "occurred_at"], name="audit_by_action"),
            models.Index(fields=["principal_id", "id"], name="audit_by_principal"),
            models.Index(fields=["subject_id"], name="audit_by_subject"),
        )

    def __str__(self) -> str:
        return f"{self.id} {self.action}"
