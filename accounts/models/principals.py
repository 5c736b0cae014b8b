import hmac
from datetime import datetime, timedelta

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from accounts.models.organisations import Organisation, new_key
from tenancy.ids import public_id
from tenancy.models import OwnedModel

TIDY_AT_LEAST_EVERY = timedelta(days=30)


def latest_tidy() -> datetime:
    return timezone.now() + TIDY_AT_LEAST_EVERY


class Principal(models.Model):
    """An owner of memories. This row is control data; what the owner chose is in `Profile`."""

    PREFIX = "per"

    class Kind(models.TextChoices):
        PERSON = "person"
        PERSONA = "persona"

    id = models.UUIDField(primary_key=True, editable=False)
    organisation = models.ForeignKey(Organisation, on_delete=models.PROTECT, related_name="principals")
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.PERSON)
    external_id = models.CharField(max_length=200)
    # From the moment an erasure is asked for until it removes this row.
    erasing = models.BooleanField(default=False, db_default=False)
    created_at = models.DateTimeField(default=timezone.now)
    tidy_at = models.DateTimeField(default=latest_tidy, db_index=True)
    # When the curator should next look at this owner. Null while nothing has changed.
    curate_at = models.DateTimeField(null=True, db_index=True)
    # Retention counts from here.
    deactivated_at = models.DateTimeField(null=True)
    # A portal session ends when this changes, so reactivation doesn't bring it back.
    session_epoch = models.PositiveIntegerField(default=0, db_default=0)
    # When retention should next look at this owner, and the version of the schedule that said so.
    retention_at = models.DateTimeField(null=True)
    retention_version = models.PositiveIntegerField(default=0, db_default=0)

    class Meta:
        indexes = (
            models.Index(fields=["organisation", "id"], name="principal_by_organisation"),
            models.Index(fields=["organisation", "retention_at"], name="principal_retention_due"),
            models.Index(fields=["organisation", "retention_version"], name="principal_retention_seen"),
        )

    def __str__(self) -> str:
        return self.id.hex

    @property
    def public_id(self) -> str:
        return public_id(self.PREFIX, self.id)


class Profile(OwnedModel):
    """An owner's settings and fingerprint key. Its id is the owner's, and writes queue on its row lock."""

    fingerprint_key = models.BinaryField(default=new_key)
    paused = models.BooleanField(default=False)
    paused_until = models.DateTimeField(null=True)
    # Every pause as [start, end or null] in Unix time, so that a turn sent late is not back-filled.
    pauses = models.JSONField(default=list)
    # The same for an admin's pauses, which only an admin ends.
    admin_pauses = models.JSONField(default=list, db_default=[])
    blocked_categories = ArrayField(models.TextField(), default=list)
    sealed_scopes = ArrayField(models.TextField(), default=list)
    time_zone = models.TextField(default="")

    @property
    def paused_by_admin(self) -> bool:
        return bool(self.admin_pauses) and self.admin_pauses[-1][1] is None

    @property
    def is_paused(self) -> bool:
        return self.paused_by_self or self.paused_by_admin

    @property
    def paused_by_self(self) -> bool:
        return self.paused and (self.paused_until is None or self.paused_until > timezone.now())

    def was_paused_at(self, moment: datetime) -> bool:
        at = moment.timestamp()
        return any(
            start <= at and (end is None or at < end) for start, end in self.pauses + self.admin_pauses
        )

    def fingerprint(self, data: bytes) -> bytes:
        return hmac.digest(bytes(self.fingerprint_key), data, "sha256")
