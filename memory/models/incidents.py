import uuid

from django.db import models
from django.utils import timezone

from accounts.models import Principal
from tenancy.ids import public_id
from tenancy.models import OwnedModel


class Verdict(models.TextChoices):
    QUARANTINED = "quarantined"
    RESTORED = "restored"
    PURGED = "purged"


class Incident(models.Model):
    """A suspected poisoning: which memories it concerns, and how far the response has got."""

    PREFIX = "inc"

    class Status(models.TextChoices):
        QUARANTINING = "quarantining"
        QUARANTINED = "quarantined"
        RESTORING = "restoring"
        RESTORED = "restored"
        PURGING = "purging"
        PURGED = "purged"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation_id = models.UUIDField()
    name = models.CharField(max_length=200)
    status = models.CharField(max_length=16, choices=Status, default=Status.QUARANTINING)
    # The selection. A memory must meet every part that is given.
    key_id = models.UUIDField(null=True)
    channel = models.TextField(null=True)
    import_id = models.UUIDField(null=True)
    conversation_id = models.TextField(null=True)
    person_id = models.UUIDField(null=True)
    since = models.DateTimeField(null=True)
    until = models.DateTimeField(null=True)
    # Made again from the ledger, which holds no channel's name and no conversation's id.
    selection_lost = models.BooleanField(default=False)
    # The search goes through the owners in the order of their ids, and resumes after this one.
    reached = models.UUIDField(null=True)
    # Who asked for the current step, and when.
    actor_kind = models.CharField(max_length=32)
    actor_id = models.UUIDField(null=True)
    changed_at = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = (models.Index(fields=["organisation_id", "created_at", "id"], name="incident_by_age"),)

    @property
    def public_id(self) -> str:
        return public_id(self.PREFIX, self.id)

    @property
    def is_working(self) -> bool:
        return self.status in ENDS_AS


ENDS_AS: dict[str, str] = {
    Incident.Status.QUARANTINING: Incident.Status.QUARANTINED,
    Incident.Status.RESTORING: Incident.Status.RESTORED,
    Incident.Status.PURGING: Incident.Status.PURGED,
}


class Notice(models.Model):
    """What an incident did to one owner. Staff count from these, and the owner finds theirs in the inbox."""

    PREFIX = "ntc"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    incident = models.ForeignKey(Incident, on_delete=models.PROTECT, related_name="notices")
    principal_id = models.UUIDField()
    verdict = models.CharField(max_length=16, choices=Verdict, default=Verdict.QUARANTINED)
    memories = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    dismissed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["principal_id", "incident"], name="one_notice_an_incident"),
        )

    @property
    def public_id(self) -> str:
        return public_id(self.PREFIX, self.id)

    @property
    def user_id(self) -> str | None:
        """A query of its own: on Citus a subquery can't follow a notice to its principal's shard."""
        return Principal.objects.filter(id=self.principal_id).values_list("external_id", flat=True).first()


class Quarantine(OwnedModel):
    """One memory in one incident. It outlives the memory, so that its uses can still be listed."""

    incident_id = models.UUIDField()
    memory_id = models.UUIDField()
    # Of its words, which nobody may write again while the verdict is `quarantined`.
    fingerprint = models.BinaryField()
    verdict = models.CharField(max_length=16, choices=Verdict, default=Verdict.QUARANTINED)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta(OwnedModel.Meta):
        constraints = (
            models.UniqueConstraint(
                fields=["owner_id", "memory_id", "incident_id"], name="one_row_a_suspect"
            ),
        )
        indexes = (
            models.Index(fields=["owner_id", "fingerprint"], name="quarantine_by_fingerprint"),
            models.Index(fields=["owner_id", "incident_id", "verdict"], name="quarantine_by_incident"),
        )


class StandIn(OwnedModel):
    """A memory that a quarantined one had replaced or taken in, and that has its own place back meanwhile."""

    memory_id = models.UUIDField()
    suspect_id = models.UUIDField()
    merged = models.BooleanField()
    # The memory's `updated_at` as it came back. If that has moved since, a restore leaves it alone.
    created_at = models.DateTimeField(default=timezone.now)

    class Meta(OwnedModel.Meta):
        indexes = (models.Index(fields=["owner_id", "suspect_id"], name="stand_in_by_suspect"),)
