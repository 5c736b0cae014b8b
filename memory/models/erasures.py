import uuid

from django.db import models
from django.utils import timezone

from tenancy.actor import ActorKind
from tenancy.ids import public_id

_REQUESTERS: dict[str, str] = {
    ActorKind.SERVICE_KEY: "An app",
    ActorKind.PERSONAL_TOKEN: "The person",
    ActorKind.PORTAL: "The person",
    ActorKind.USER: "A signed-in user",
    ActorKind.ADMIN_KEY: "An admin key",
    ActorKind.SYSTEM: "Memsteward",
}


class Erasure(models.Model):
    """All that stays of an erased person: a time and counts, under the keyed hash of their user id."""

    PREFIX = "ers"

    class Status(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        # Everything is gone but the copies that must be preserved.
        RETAINED = "retained"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation_id = models.UUIDField()
    principal_id = models.UUIDField()
    status = models.CharField(max_length=16, choices=Status, default=Status.RUNNING)
    actor_kind = models.CharField(max_length=32)
    actor_id = models.UUIDField(null=True)
    # The digest of the token that asked. The token is gone, yet may still read this receipt.
    reader = models.BinaryField(null=True)
    # The removed account, by which its browser sessions are found.
    account_id = models.UUIDField(null=True)
    # Rows by store: how many there were, once a worker has counted, and how many have gone.
    totals = models.JSONField(null=True)
    counts = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    backups_until = models.DateTimeField()
    # The standbys that have yet to replay its end, and a place in the write-ahead log that lies past that.
    lagging_standbys = models.PositiveIntegerField(default=0, db_default=0)
    wal_position = models.BigIntegerField(null=True)
    # While it is retained, these stand in for the principal's, whose row is gone.
    retention_at = models.DateTimeField(null=True)
    retention_version = models.PositiveIntegerField(default=0, db_default=0)

    class Meta:
        indexes = (
            models.Index(fields=["principal_id", "created_at"], name="erasure_by_principal"),
            models.Index(fields=["organisation_id", "created_at", "id"], name="erasure_by_age"),
            models.Index(fields=["organisation_id", "status"], name="erasure_by_status"),
            models.Index(
                fields=["created_at"], name="erasure_on_its_way", condition=models.Q(lagging_standbys__gt=0)
            ),
        )

    @property
    def public_id(self) -> str:
        return public_id(self.PREFIX, self.id)

    @property
    def requester(self) -> str:
        return _REQUESTERS.get(self.actor_kind, "The operator")
