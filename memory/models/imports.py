from datetime import timedelta

from django.db import models
from django.utils import timezone

from tenancy.models import OwnedForeignKey, OwnedModel

# Just under a day, as for a turn's text. An import that hasn't ended by then is stopped, and its files go.
UPLOAD_LIFETIME = timedelta(hours=23)


class Import(OwnedModel):
    """One upload, how far it has got, and its report. Of the file it keeps only counts, ids and dates."""

    PREFIX = "imp"

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED)
    # Why it failed, as a code and in words.
    code = models.CharField(max_length=32, default="")
    detail = models.TextField(default="")
    format = models.CharField(max_length=64, default="")
    # 0 until the whole upload is in the storage.
    size = models.PositiveBigIntegerField(default=0)
    # In per cent.
    progress = models.PositiveSmallIntegerField(default=0)
    # How many messages and notes the file gave, once it has been read, and how many are through the gate.
    items = models.PositiveIntegerField(null=True)
    items_done = models.PositiveIntegerField(default=0)
    conversations = models.PositiveIntegerField(default=0)
    user_messages = models.PositiveIntegerField(default=0)
    notes = models.PositiveIntegerField(default=0)
    tokens_received = models.PositiveBigIntegerField(default=0)
    tokens_counted = models.PositiveBigIntegerField(default=0)
    tokens_kept = models.PositiveBigIntegerField(default=0)
    # Tokens by the kind of content.
    dropped = models.JSONField(default=dict)
    # The first of them, each with its place in the file and a reason, and how many there were.
    skipped = models.JSONField(default=list)
    skipped_count = models.PositiveIntegerField(default=0)
    # Candidates by what became of them, and the refused ones by reason.
    results = models.JSONField(default=dict)
    refused = models.JSONField(default=dict)
    actor_kind = models.CharField(max_length=32)
    actor_id = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    undo_asked_at = models.DateTimeField(null=True)
    undone_at = models.DateTimeField(null=True)

    @property
    def is_open(self) -> bool:
        return self.status in OPEN

    @property
    def is_working(self) -> bool:
        return self.is_open or bool(self.undo_asked_at and not self.undone_at)


OPEN = (Import.Status.QUEUED, Import.Status.RUNNING)


class ImportedPrint(OwnedModel):
    """A keyed print of a message or note that has been through the gate, so that it goes through once."""

    brought_by = OwnedForeignKey(Import, related_name="prints")
    fingerprint = models.BinaryField()

    class Meta(OwnedModel.Meta):
        constraints = (models.UniqueConstraint(fields=["owner_id", "fingerprint"], name="one_row_an_item"),)
