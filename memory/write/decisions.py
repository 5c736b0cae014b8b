"""The gate's decisions, counted for the operator's metrics."""

from functools import partial

from django.db import transaction

from memory.events import MemoryEvent
from memory.reasons import Reason
from tenancy.meters import Counter

DECISIONS = Counter(
    "memsteward_gate_decisions", "What the write gate did with candidates.", ("decision", "reason")
)

_DECISION_OF = {
    MemoryEvent.CREATED: "stored",
    MemoryEvent.EDITED: "stored",
    MemoryEvent.MERGED: "merged",
    MemoryEvent.PROPOSED: "held",
    MemoryEvent.PROPOSAL_REPEATED: "held",
    MemoryEvent.REFUSED: "refused",
}
# A count that moved as one person spoke would say what they spoke of.
_TELLING = (Reason.BLOCKED_CATEGORY, Reason.BLOCKED_TERM, Reason.SENSITIVE)


def count_decision(event: MemoryEvent, reason: Reason | None) -> None:
    """On commit, so that a write which is rolled back and tried again counts once."""
    if decision := _DECISION_OF.get(event):
        label = "" if event != MemoryEvent.REFUSED else "policy" if reason in _TELLING else str(reason)
        transaction.on_commit(partial(DECISIONS.add, decision, label))
