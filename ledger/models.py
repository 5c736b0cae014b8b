import uuid

from django.db import models
from django.utils import timezone


class Installation(models.Model):
    """One row, which ties this database and every backup of it to one ledger."""

    id = models.BooleanField(primary_key=True, default=True)
    name = models.UUIDField(default=uuid.uuid4)
    # Where the tables were when the ledger was last replayed. A restore changes it.
    lineage = models.CharField(max_length=64, default="")


class Entry(models.Model):
    """A ledger entry that this database has applied. A restored database lacks the later ones."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # The file that holds all entries of one transaction. Names sort by the database's clock.
    batch = models.CharField(max_length=64, db_index=True)
    kind = models.CharField(max_length=32)
    at = models.DateTimeField(default=timezone.now)
    organisation_id = models.UUIDField()
    principal_id = models.UUIDField(null=True, db_index=True)
    subject_id = models.UUIDField(null=True)
    facts = models.JSONField(default=dict)
    written = models.BooleanField(default=False)

    class Meta:
        indexes = (models.Index(fields=["at"], name="ledger_unwritten", condition=models.Q(written=False)),)
