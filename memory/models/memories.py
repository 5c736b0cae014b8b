from typing import Any, ClassVar

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Greatest
from django.utils import timezone
from pgvector.django import HalfVectorField, SparseVectorField

from accounts.categories import Category
from tenancy.models import OwnedForeignKey, OwnedManager, OwnedModel

# Recall's own columns. They are not loaded with a memory, so saving one can't put back a stale value.
SEARCH_FIELDS = (
    "embedding",
    "terms",
    "lexicon",
    "topics",
    "custom_embedding",
    "embedded_by",
    "line_tokens",
    "last_used_on",
)


class MemoryType(models.TextChoices):
    PREFERENCE = "preference"
    FACT = "fact"
    INSTRUCTION = "instruction"
    PROJECT = "project"


class Source(models.TextChoices):
    USER_EXPLICIT = "user_explicit"
    EXTRACTED = "extracted"
    MODEL_PROPOSED = "model_proposed"
    IMPORTED = "imported"


class Status(models.TextChoices):
    ACTIVE = "active"
    SUPERSEDED = "superseded"
    EXPIRED = "expired"
    QUARANTINED = "quarantined"


def has_status(status: str) -> Q:
    """Expiry is read off the clock, so it takes effect without a job."""
    lapsed = Q(expires_at__lte=timezone.now())
    if status == Status.ACTIVE:
        return Q(state=Status.ACTIVE) & ~lapsed
    if status == Status.EXPIRED:
        return Q(state=Status.ACTIVE) & lapsed
    return Q(state=status)


class Content(OwnedModel):
    """What a memory, an earlier version of it and a proposal all have."""

    text = models.TextField()
    fingerprint = models.BinaryField()
    type = models.CharField(max_length=16, choices=MemoryType)
    category = models.CharField(max_length=16, choices=Category)
    scope = models.TextField(null=True)
    pinned = models.BooleanField(default=False)
    expires_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta(OwnedModel.Meta):
        abstract = True


class MemoryManager(OwnedManager["Memory"]):
    """Leaves out forgotten rows that await their purge. Only `Memory.stored` still sees them."""

    def get_queryset(self) -> models.QuerySet["Memory"]:
        return super().get_queryset().filter(forgotten_at=None).defer(*SEARCH_FIELDS)

    def active(self) -> models.QuerySet["Memory"]:
        return self.filter(has_status(Status.ACTIVE))

    def for_retention(self) -> models.QuerySet["Memory", Any]:
        """Ids, with what rules ask about. A merged copy goes with its memory, and a section with its file."""
        wholes = self.filter(merged_into=None, part_of=None)
        return wholes.values_list("id", "categories", "type", "created_at", last_use())


class Memory(Content):
    PREFIX = "mem"

    # Every category that the text touches. Blocking any of them takes the memory out of recall.
    categories = ArrayField(models.TextField())
    state = models.CharField(max_length=16, choices=Status, default=Status.ACTIVE)
    source = models.CharField(max_length=16, choices=Source)
    confidence = models.FloatField()
    # The person stated, edited or confirmed it, so nothing inferred may overrule it.
    vouched = models.BooleanField()
    # False when a model proposed it and there was no message to check it against.
    verified = models.BooleanField()
    channel = models.TextField()
    version = models.PositiveIntegerField(default=1)
    # When the person last said it, which can be long before it was written here.
    stated_at = models.DateTimeField()
    updated_at = models.DateTimeField(default=timezone.now)
    forgotten_at = models.DateTimeField(null=True)
    # The memory that took its place, and since when. Not a foreign key: purging that one must not take
    # this one along. Null on a superseded memory once its successors have all been forgotten.
    superseded_by = models.UUIDField(null=True)
    superseded_at = models.DateTimeField(null=True)
    # Set as well when this is only another wording of that memory. Such a copy is forgotten with it.
    merged_into = OwnedForeignKey("self", null=True, related_name="copies")
    # On the later sections of a persona's file: the first one, whose versions hold the whole file.
    part_of = OwnedForeignKey("self", null=True, related_name="parts")
    # A code such as `home` if it gives the owner's one value for something, so that its rivals can be found.
    attribute = models.CharField(max_length=16, default="", db_default="")
    # Null until the curator has compared it, as it now stands, with the owner's other memories.
    curated_at = models.DateTimeField(null=True)
    # Always the built-in model's, so that recall has a vector whatever becomes of another embedder.
    embedding = HalfVectorField()
    terms = ArrayField(models.TextField())
    # The terms again, as a set that PostgreSQL can match quickly.
    lexicon = SparseVectorField(null=True)
    # The kinds of request that it bears on.
    topics = SparseVectorField(null=True)
    # What its line in a context costs. Where it is null, recall counts.
    line_tokens = models.IntegerField(null=True)
    # From the embedder that the operator chose, and the id of that choice.
    custom_embedding = HalfVectorField(null=True)
    embedded_by = models.IntegerField(null=True)
    # The last day (UTC) on which a recall served it.
    last_used_on = models.DateField(null=True)

    objects: ClassVar[MemoryManager] = MemoryManager()

    class Meta(Content.Meta):
        default_manager_name = "objects"
        indexes = (
            models.Index(fields=["owner_id", "created_at", "id"], name="memory_by_age"),
            models.Index(fields=["owner_id", "fingerprint"], name="memory_by_fingerprint"),
            models.Index(
                fields=["owner_id"], name="memory_standing", condition=Q(pinned=True) | Q(type="instruction")
            ),
            models.Index(
                fields=["owner_id", "attribute"], name="memory_by_attribute", condition=~Q(attribute="")
            ),
            models.Index(
                fields=["owner_id", "superseded_by"],
                name="memory_by_successor",
                condition=Q(superseded_by__isnull=False),
            ),
        )

    @property
    def status(self) -> str:
        lapsed = self.expires_at is not None and self.expires_at <= timezone.now()
        return Status.EXPIRED if lapsed and self.state == Status.ACTIVE else self.state


def last_use() -> Greatest:
    """Of a memory, or of any section of the file that it stands for."""
    used = Memory.stored.filter(part_of=OuterRef("id"), last_used_on__isnull=False).order_by("-last_used_on")
    return Greatest("last_used_on", Subquery(used.values("last_used_on")[:1]))


class Version(Content):
    """A memory as it stood after one write. The current state has a row too."""

    memory = OwnedForeignKey(Memory, related_name="versions")
    number = models.PositiveIntegerField()
    actor_kind = models.CharField(max_length=32)
    actor_id = models.UUIDField(null=True)

    class Meta(Content.Meta):
        indexes = (models.Index(fields=["owner_id", "fingerprint"], name="version_by_fingerprint"),)
        constraints = (
            models.UniqueConstraint(fields=["owner_id", "memory", "number"], name="one_row_a_version"),
        )
