import json
from typing import Any

from django.db import models
from django.utils import timezone

from memory.models.memories import Memory
from memory.models.proposals import Proposal
from memory.models.turns import Turn
from tenancy.models import OwnedForeignKey, OwnedModel

# mem0's ids for the agent, app and session in which something was said. They label; only the user owns.
LABELS = ("agent_id", "app_id", "run_id")


class FloatsAgain(json.JSONDecoder):
    """jsonb writes 1e30 out in full. Read as an integer, it would be too large to put into JSON again."""

    def __init__(self, **options: Any) -> None:
        super().__init__(parse_int=self._number, **options)

    @staticmethod
    def _number(digits: str) -> float:
        return int(digits) if -(2**63) <= int(digits) < 2**64 else float(digits)


class Metadata(OwnedModel):
    """What an app sent along with one write. A memory that was said twice has two of these.

    It waits on its turn until that is read, then belongs to each memory or proposal that came of it.
    """

    memory = OwnedForeignKey(Memory, null=True, related_name="metadata")
    proposal = OwnedForeignKey(Proposal, null=True, related_name="metadata")
    turn = OwnedForeignKey(Turn, null=True, related_name="metadata")
    data = models.JSONField(null=True, decoder=FloatsAgain)
    agent_id = models.TextField(null=True)
    app_id = models.TextField(null=True)
    run_id = models.TextField(null=True)
    # Only while it waits on a turn: when that turn's memories are to expire.
    expires_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta(OwnedModel.Meta):
        constraints = (
            models.CheckConstraint(
                name="metadata_is_on_one_thing",
                condition=models.Q(memory__isnull=False, proposal=None, turn=None)
                | models.Q(memory=None, proposal__isnull=False, turn=None)
                | models.Q(memory=None, proposal=None, turn__isnull=False),
            ),
        )
