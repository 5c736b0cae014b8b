import uuid

from django.db import models
from django.utils import timezone


class Job(models.Model):
    """Work that a worker still owes. A control table: it holds ids only, and a finished job is deleted."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation_id = models.UUIDField()
    principal_id = models.UUIDField()
    kind = models.CharField(max_length=32)
    subject_id = models.UUIDField()
    created_at = models.DateTimeField(default=timezone.now)
    # Moved on while a worker holds the job, and after a failure.
    run_after = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveIntegerField(default=0)
    # The class of the last exception, never its message.
    last_error = models.CharField(max_length=100, default="")
    parked_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["principal_id", "kind", "subject_id"], name="one_job_a_subject"),
        )
        indexes = (
            models.Index(
                fields=["kind", "organisation_id", "run_after"],
                name="job_by_lane",
                condition=models.Q(parked_at=None),
            ),
        )
