"""Recall: the memories that bear on a query, within a token budget, with a trace of the choice."""

from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID, uuid4

from django.db.models import QuerySet

from accounts.callers import Caller, Right
from accounts.models import Profile
from audit import log as audit
from memory.access import with_turn_ids
from memory.embedding.embedder import embedder
from memory.events import MemoryEvent
from memory.models import Memory, MemoryType, Trace
from memory.recall.budget import count_tokens
from memory.recall.rank import Ranked, rank
from memory.recall.render import HEADING, line_of, render
from memory.recall.search import recallable, scan
from memory.recall.words import terms_of
from policies.policy import policy_of
from tenancy.scope import owner_scope

# How many more than the limit are weighed, in case some are too long to fit.
SPARE = 24
MAX_STANDING = 50


class Item(NamedTuple):
    memory: Memory
    score: float
    reason: str


class Weighed(NamedTuple):
    """`outcome` is the reason it was served, or why not: `unrelated`, `over_limit` or `over_budget`."""

    id: UUID
    score: float
    outcome: str


@dataclass(slots=True)
class Recall:
    trace_id: UUID = field(default_factory=uuid4)
    items: list[Item] = field(default_factory=list)
    weighed: list[Weighed] = field(default_factory=list)
    context: str = ""
    tokens: int = 0


def retrieve(
    caller: Caller,
    query: str,
    *,
    token_budget: int = 512,
    limit: int = 8,
    conversation_id: str | None = None,
    turn_id: str | None = None,
    scope: str | None = None,
    temporary: bool = False,
) -> Recall:
    caller.require(Right.RECALL)
    scope = caller.within(scope)
    vector, terms = embedder().embed(query), terms_of(query)
    recall = Recall()
    with owner_scope(caller.principal_id):
        profile = Profile.objects.first()
        withheld = "temporary" if temporary else "paused" if profile and profile.is_paused else ""
        if profile is not None and not withheld:
            memories = recallable(profile, policy_of(caller.organisation_id), scope)
            _choose(recall, rank(scan(memories, vector, terms), terms), token_budget, limit)
            Trace.objects.create(
                id=recall.trace_id,
                conversation_id=conversation_id,
                turn_id=turn_id,
                scope=scope,
                token_budget=token_budget,
                tokens=recall.tokens,
                served=[item.memory.id for item in recall.items],
                candidates=[{**weighed._asdict(), "id": weighed.id.hex} for weighed in recall.weighed],
                actor_kind=caller.actor.kind,
                actor_id=caller.actor.id,
            )
        audit.record(
            MemoryEvent.RECALLED,
            actor=caller.actor,
            principal=caller.principal_id,
            subject=recall.trace_id,
            reason=withheld,
            items=len(recall.items),
        )
    return recall


def search_memories(memories: QuerySet[Memory], query: str) -> list[UUID]:
    """For a person looking through their own memories: the relevant ones, best first, with no trace."""
    terms = terms_of(query)
    return [
        item.match.id for item in rank(scan(memories, embedder().embed(query), terms), terms) if item.relevant
    ]


def _choose(recall: Recall, ranked: list[Ranked], token_budget: int, limit: int) -> None:
    standing = [item for item in ranked if item.match.pinned or item.match.type == MemoryType.INSTRUCTION]
    standing = sorted(standing, key=lambda item: not item.match.pinned)[:MAX_STANDING]
    best = sorted(ranked, key=lambda item: not item.relevant)[: limit + SPARE]
    ids = [item.match.id for item in standing + best]
    memories = {memory.id: memory for memory in with_turn_ids(Memory.objects.filter(id__in=ids))}
    outcomes: dict[UUID, Weighed] = {}
    spent = count_tokens(HEADING)

    def offer(item: Ranked, reason: str, ceiling: int) -> bool:
        nonlocal spent
        memory, score = memories.get(item.match.id), round(item.score, 4)
        if memory is None:
            return False
        cost = count_tokens(line_of(memory.text))
        fits = spent + cost <= ceiling
        outcomes[memory.id] = Weighed(memory.id, score, reason if fits else "over_budget")
        if fits:
            spent += cost
            recall.items.append(Item(memory, score, reason))
        return fits

    served = {
        item.match.id
        for item in standing
        if offer(item, "pinned" if item.match.pinned else "instruction", token_budget // 3)
    }
    room = limit
    for item in best:
        if item.match.id in served:
            continue
        if item.relevant and room:
            room -= offer(item, "relevant", token_budget)
        else:
            why = "over_limit" if item.relevant else "unrelated"
            outcomes.setdefault(item.match.id, Weighed(item.match.id, round(item.score, 4), why))
    recall.weighed = list(outcomes.values())
    recall.context = render(line_of(item.memory.text) for item in recall.items)
    recall.tokens = count_tokens(recall.context)
