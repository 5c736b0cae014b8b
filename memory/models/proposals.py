from datetime import timedelta
from typing import ClassVar

from django.db import models
from django.utils import timezone

from memory.models.memories import Content, Memory, Source
from tenancy.models import OwnedForeignKey, OwnedManager

LIFETIME = timedelta(days=30)


class ProposalManager(OwnedManager["Proposal"]):
    def get_queryset(self) -> models.QuerySet["Proposal"]:
        return super().get_queryset().filter(created_at__gt=timezone.now() - LIFETIME)


class Proposal(Content):
    """A candidate that waits for the person. The row goes once they answer, or after 30 days."""

    PREFIX = "prp"

    reason = models.CharField(max_length=32)
    source = models.CharField(max_length=16, choices=Source)
    confidence = models.FloatField()
    channel = models.TextField()
    stated_at = models.DateTimeField()
    # Set when the text is a new wording for this memory.
    edits = OwnedForeignKey(Memory, null=True, related_name="proposed_edits")
    # The dates and earlier wordings of a memory from another installation, until it is confirmed.
    past = models.JSONField(null=True)

    objects: ClassVar[ProposalManager] = ProposalManager()

    class Meta(Content.Meta):
        default_manager_name = "objects"
        indexes = (models.Index(fields=["owner_id", "fingerprint"], name="proposal_by_fingerprint"),)
