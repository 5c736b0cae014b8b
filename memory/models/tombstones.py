from django.db import models
from django.utils import timezone

from tenancy.models import OwnedForeignKey, OwnedModel


class Tombstone(OwnedModel):
    """What stays of a forgotten memory or a rejected proposal: its id, the time, and fingerprints."""

    PREFIX = "tmb"

    subject_id = models.UUIDField()
    created_at = models.DateTimeField(default=timezone.now)
    purged_at = models.DateTimeField(null=True)


class ForgottenPrint(OwnedModel):
    """One wording that must not come back by itself."""

    tombstone = OwnedForeignKey(Tombstone, related_name="prints")
    fingerprint = models.BinaryField()

    class Meta(OwnedModel.Meta):
        indexes = (models.Index(fields=["owner_id", "fingerprint"], name="forgotten_by_fingerprint"),)
