from datetime import timedelta
from typing import ClassVar

from django.db import models
from django.utils import timezone

from tenancy.models import OwnedManager, OwnedModel

LIFETIME = timedelta(hours=24)
_ENDINGS = {"json": "json", "csv": "zip", "markdown": "md"}


class ExportManager(OwnedManager["Export"]):
    def get_queryset(self) -> models.QuerySet["Export"]:
        return super().get_queryset().filter(created_at__gt=timezone.now() - LIFETIME)


class Export(OwnedModel):
    """A file of all that is held about its owner. It lies in the default storage."""

    PREFIX = "exp"

    class Status(models.TextChoices):
        QUEUED = "queued"
        DONE = "done"
        FAILED = "failed"
        # Something in it was deleted since.
        WITHDRAWN = "withdrawn"

    class Format(models.TextChoices):
        JSON = "json", "JSON"
        CSV = "csv", "CSV"
        MARKDOWN = "markdown", "Markdown"

    format = models.CharField(max_length=16, choices=Format, default=Format.JSON)
    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED)
    path = models.TextField(default="")
    size = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[ExportManager] = ExportManager()

    class Meta(OwnedModel.Meta):
        default_manager_name = "objects"

    @property
    def ending(self) -> str:
        return _ENDINGS[self.format]
