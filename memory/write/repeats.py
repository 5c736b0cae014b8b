"""Words that were said before: what they became since decides where a repeat of them belongs."""

from memory.models import Evidence, Memory, Quarantine, Status, Version
from memory.models.incidents import Verdict
from memory.write.candidates import Grounding
from memory.write.desk import Judged


def find_twin(fingerprint: bytes, scope: str | None) -> Memory | None:
    return Memory.objects.filter(fingerprint=fingerprint, scope=scope, state=Status.ACTIVE).first()


def in_quarantine(*fingerprints: bytes) -> bool:
    """In any scope, and whoever says them: a key that planted these words can also pose as their owner."""
    return Quarantine.objects.filter(fingerprint__in=fingerprints, verdict=Verdict.QUARANTINED).exists()


def home_of(judged: Judged) -> Memory | None:
    """The memory that these very words are one more piece of evidence for."""
    candidate = judged.candidate
    same = list(
        Memory.objects.filter(fingerprint=judged.fingerprint, scope=candidate.scope).order_by("stated_at")
    )
    if twin := next((memory for memory in same if memory.state == Status.ACTIVE), None):
        return twin
    for memory in same:
        if memory.superseded_at is None:
            continue
        if memory.merged_into_id is None:
            # Said before it was replaced, however late it arrives. Said afterwards, it is a change back.
            if candidate.provenance.occurred_at <= memory.superseded_at and (
                memory.vouched or not candidate.explicit
            ):
                return memory
        elif (
            kept := Memory.objects.active()
            .filter(id=memory.merged_into_id, updated_at__lte=memory.superseded_at)
            .first()
        ):
            return kept
    return None


def was_corrected(judged: Judged) -> bool:
    """Whether an edit took these words away since they were said, or since this same turn brought them."""
    candidate, provenance = judged.candidate, judged.candidate.provenance
    if candidate.grounding == Grounding.DIRECT:
        return False
    copies = Memory.objects.filter(fingerprint=judged.fingerprint).exclude(merged_into=None)
    holders = [
        *Version.objects.filter(fingerprint=judged.fingerprint, scope=candidate.scope).values_list(
            "memory", flat=True
        ),
        *copies.filter(scope=candidate.scope).values_list("merged_into", flat=True),
    ]
    if not holders:
        return False
    evidence = Evidence.objects.filter(memory__in=holders, memory__forgotten_at=None)
    edits = evidence.filter(outcome=Evidence.Outcome.EDITED).exclude(memory__fingerprint=judged.fingerprint)
    if provenance.turn_id is not None and evidence.filter(turn_id=provenance.turn_id).exists():
        return edits.exists()
    return edits.filter(occurred_at__gte=min(provenance.occurred_at, provenance.received_at)).exists()
