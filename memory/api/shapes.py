"""What each route answers. Plain functions, because serializers are too slow for the recall path."""

from typing import Any, TypeAlias

from accounts.models import Profile
from memory.models import Evidence, Memory, Proposal, Trace, Turn, Version
from memory.recall.retrieve import Recall
from memory.write.candidates import Tally
from tenancy.ids import public_id

Shape: TypeAlias = dict[str, Any]

_CONTENT = ("text", "type", "category", "scope", "pinned", "expires_at", "created_at")


def _pick(row: object, *names: str) -> Shape:
    return {name: getattr(row, name) for name in names}


def memory_shape(memory: Memory) -> Shape:
    """The memory must come from `with_turn_ids`."""
    return {
        "id": memory.public_id,
        **_pick(memory, *_CONTENT, "status", "source", "confidence", "verified", "updated_at", "version"),
        "superseded_by": memory.superseded_by and public_id(Memory.PREFIX, memory.superseded_by),
        "merged_into": memory.merged_into_id and public_id(Memory.PREFIX, memory.merged_into_id),
        "source_turn_ids": list(dict.fromkeys(memory.turn_ids)),  # type: ignore[attr-defined]
    }


def version_shape(version: Version) -> Shape:
    return {"version": version.number, **_pick(version, *_CONTENT), "actor": version.actor_kind}


def history_shape(version: Version) -> Shape:
    """The version must come from `history_of`."""
    memory_id = public_id(Memory.PREFIX, version.memory_id)
    return {"memory_id": memory_id, **version_shape(version), **_pick(version, "superseded_at")}


def evidence_shape(evidence: Evidence) -> Shape:
    return {
        "id": evidence.public_id,
        "quote": evidence.quote or None,
        **_pick(evidence, "turn_id", "conversation_id", "channel", "source", "occurred_at"),
        "decision": {
            **_pick(evidence, "outcome", "checks", "policy_version"),
            "reason": evidence.reason or None,
            "extractor": evidence.extractor or None,
        },
    }


def use_shape(trace: Trace) -> Shape:
    return {"trace_id": trace.public_id, **_pick(trace, "conversation_id", "turn_id", "scope", "created_at")}


def proposal_shape(proposal: Proposal) -> Shape:
    return {
        "id": proposal.public_id,
        **_pick(proposal, "text", "reason", "category", "type", "source", "scope", "created_at"),
        "edits": proposal.edits_id and public_id(Memory.PREFIX, proposal.edits_id),
    }


def tally_shape(tally: Tally | Turn) -> Shape:
    return {
        "accepted": [public_id(Memory.PREFIX, memory_id) for memory_id in tally.accepted],
        "pending": [public_id(Proposal.PREFIX, proposal_id) for proposal_id in tally.pending],
        "rejected": [{"reason": reason} for reason in tally.rejected],
    }


def turn_shape(turn: Turn) -> Shape:
    return {
        **_pick(turn, "turn_id", "status"),
        "failure": turn.failure or None,
        **tally_shape(turn),
        "tokens": {"received": turn.tokens_received, "counted": turn.tokens_counted},
    }


def recall_shape(recall: Recall) -> Shape:
    return {
        "items": [
            {**memory_shape(item.memory), "score": item.score, "reason": item.reason} for item in recall.items
        ],
        **_pick(recall, "context", "tokens"),
        "degraded": recall.degraded or None,
        "trace_id": public_id(Trace.PREFIX, recall.trace_id),
    }


def settings_shape(profile: Profile) -> Shape:
    paused = profile.is_paused
    return {
        "paused": paused,
        "paused_until": profile.paused_until if paused and not profile.paused_by_admin else None,
        **_pick(profile, "blocked_categories", "sealed_scopes"),
    }
