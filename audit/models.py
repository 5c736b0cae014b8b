import uuid

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.utils import timezone

from tenancy.ids import public_id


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


class Checkpoint(models.Model):
    """One link of an organisation's chain. It seals the events whose ids are in (after, through].

    Only `statement` is signed. It repeats the range, and holds digests of the other columns.
    """

    APPEND_ONLY = True

    pk = models.CompositePrimaryKey("organisation_id", "number")
    organisation_id = models.UUIDField()
    number = models.BigIntegerField()
    statement = models.JSONField()
    after = models.BigIntegerField()
    through = models.BigIntegerField()
    # Each event's id and hash, so that a fault can be traced to one event.
    leaves = models.BinaryField()
    # What search needs to skip these events unread: their span in Unix time, and their terms.
    earliest = models.BigIntegerField()
    latest = models.BigIntegerField()
    terms = ArrayField(models.IntegerField())

    class Meta:
        indexes = (
            GinIndex(fields=["terms"], name="checkpoint_by_term"),
            models.Index(fields=["organisation_id", "through"], name="checkpoint_by_event"),
            models.Index(fields=["organisation_id", "earliest"], name="checkpoint_by_start"),
            models.Index(fields=["organisation_id", "latest"], name="checkpoint_by_end"),
        )


class Verification(models.Model):
    """A check of the chain that an auditor asked a worker for."""

    PREFIX = "vrf"

    class Status(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation_id = models.UUIDField(db_index=True)
    status = models.CharField(max_length=16, choices=Status, default=Status.RUNNING)
    # What the auditor brought: the only keys to trust, and a checkpoint that they exported earlier.
    keys = ArrayField(models.CharField(max_length=64), default=list)
    checkpoint = models.JSONField(null=True)
    percent = models.PositiveSmallIntegerField(default=0)
    # Signed, or whoever altered the log could alter this too.
    report = models.JSONField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def public_id(self) -> str:
        return public_id(self.PREFIX, self.id)
