import uuid

from django.db import models


class Counter(models.Model):
    """One figure of one organisation on one day (UTC). A control table: it names no person."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation_id = models.UUIDField()
    day = models.DateField()
    metric = models.CharField(max_length=32)
    # A reason, or a bucket of durations.
    label = models.CharField(max_length=64)
    value = models.BigIntegerField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["organisation_id", "day", "metric", "label"], name="one_counter"),
        )


class CounterMark(models.Model):
    """How far an organisation's audit log has been counted."""

    organisation_id = models.UUIDField(primary_key=True)
    last_event_id = models.BigIntegerField(default=0)
    # Counts that could single someone out are made once, for whole days before this one.
    closed_before = models.DateField(null=True)
