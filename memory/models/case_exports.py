import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from policies.models import Case
from tenancy.ids import public_id


class CaseExport(models.Model):
    """A zip of a case's records, in the default storage. A control table: the text is in the file alone."""

    PREFIX = "cex"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        # A custodian deleted something, and the case had no hold to keep it under.
        WITHDRAWN = "withdrawn"
        EXPIRED = "expired"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    case = models.ForeignKey(Case, on_delete=models.PROTECT, related_name="+")
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED)
    custodians = ArrayField(models.UUIDField())
    # Those whose text may be in the file. Emptied when the file is removed.
    copies_of = ArrayField(models.UUIDField(), default=list)
    # The search's words, encrypted, until the worker has put them in the manifest.
    query = models.TextField(default="")
    searched = models.BooleanField(default=False)
    records = models.PositiveIntegerField(default=0)
    size = models.PositiveBigIntegerField(default=0)
    sha256 = models.CharField(max_length=64, default="")
    actor_kind = models.CharField(max_length=32)
    actor_id = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    @property
    def public_id(self) -> str:
        return public_id(self.PREFIX, self.id)

    @property
    def status(self) -> str:
        """Expiry is read off the clock, so it takes effect without a job."""
        return self.State.EXPIRED if self.state in LIVE and self.expires_at <= timezone.now() else self.state

    @property
    def is_awaited(self) -> bool:
        return self.status in AWAITED


AWAITED = (CaseExport.State.QUEUED, CaseExport.State.RUNNING)
LIVE = (*AWAITED, CaseExport.State.DONE)
