from django.db import models
from django.utils import timezone

from memory.models.memories import Memory, Source
from memory.models.proposals import Proposal
from tenancy.models import OwnedForeignKey, OwnedModel


class Evidence(OwnedModel):
    """One time that a memory or a proposal was stated, and what the gate made of it."""

    PREFIX = "evd"

    class Outcome(models.TextChoices):
        STORED = "stored"
        HELD = "held"
        MERGED = "merged"
        CONFIRMED = "confirmed"
        EDITED = "edited"

    memory = OwnedForeignKey(Memory, null=True, related_name="evidence")
    proposal = OwnedForeignKey(Proposal, null=True, related_name="evidence")
    # The user's own clause. A direct write has none.
    quote = models.TextField(default="")
    # Of the candidate's wording, which may differ from the memory's after a merge or an edit.
    fingerprint = models.BinaryField()
    turn_id = models.TextField(null=True)
    conversation_id = models.TextField(null=True)
    # The import that brought it. Not a foreign key: only an undo may take the evidence away.
    import_id = models.UUIDField(null=True)
    channel = models.TextField()
    source = models.CharField(max_length=16, choices=Source)
    occurred_at = models.DateTimeField()
    outcome = models.CharField(max_length=16, choices=Outcome)
    reason = models.CharField(max_length=32, default="")
    checks = models.JSONField(default=dict)
    policy_version = models.PositiveIntegerField()
    extractor = models.CharField(max_length=64, default="")
    actor_kind = models.CharField(max_length=32)
    actor_id = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta(OwnedModel.Meta):
        indexes = (
            models.Index(
                fields=["owner_id", "conversation_id", "created_at"], name="evidence_by_conversation"
            ),
            models.Index(
                fields=["owner_id", "import_id"],
                name="evidence_by_import",
                condition=models.Q(import_id__isnull=False),
            ),
            # Only this one spares recall a sort, so no plan reads all of an owner's evidence for each memory.
            models.Index(
                fields=["owner_id", "memory", "occurred_at"],
                name="evidence_of_turns",
                condition=models.Q(turn_id__isnull=False),
            ),
        )
        constraints = (
            models.CheckConstraint(
                name="evidence_backs_one_thing",
                condition=models.Q(memory__isnull=True) ^ models.Q(proposal__isnull=True),
            ),
        )
