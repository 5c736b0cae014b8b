"""Recall: the memories that bear on a query, within a token budget, with a trace of the choice."""

from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple
from uuid import UUID, uuid4

from accounts.callers import Caller, Right
from accounts.models import Profile
from audit import log as audit
from memory.embedding.chosen import current_choice
from memory.events import MemoryEvent
from memory.models import Memory, Trace
from memory.recall.choose import Choice, Weighed
from memory.recall.index import embed_later
from memory.recall.query import Query, read_query
from memory.recall.rank import rank
from memory.recall.render import render
from memory.recall.search import search_memories
from memory.recall.serve import fetch_served, mark_used
from memory.recall.shortlist import Bounds, Shortlist, shortlist
from policies.policy import POLICY_SQL, Policy, policy_from
from tenancy.scope import owner_scope
from tenancy.statements import Columns, insert, run

__all__ = ["Item", "Recall", "Weighed", "retrieve", "search_memories"]

# How many more than the limit are weighed: the second scoring reorders them, and some won't fit.
SPARE = 20
# How often to look for shorter memories, when the best ones are all too long.
MAX_LOOKS = 3
MIN_LINE_TOKENS, BYTES_A_TOKEN = 8, 6

_PROFILE = Columns(Profile, "p", without={"pauses"})
_PROFILE_OF = f"SELECT {_PROFILE}, {POLICY_SQL} FROM accounts_profile p WHERE owner_id = %(owner)s"  # noqa: S608


class Item(NamedTuple):
    memory: Memory
    score: float
    reason: str


@dataclass(slots=True)
class Recall:
    trace_id: UUID = field(default_factory=uuid4)
    items: list[Item] = field(default_factory=list)
    weighed: list[Weighed] = field(default_factory=list)
    context: str = ""
    tokens: int = 0
    # Why the operator's embedder was not used, or not for every memory. Empty when all is well.
    degraded: str = ""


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
    """Nothing is cached between recalls, so every change counts from its commit, in every process."""
    caller.require(Right.RECALL)
    scope = caller.within(scope)
    recall, started = Recall(), perf_counter()
    with owner_scope(caller.principal_id, prepared=True):
        profile, policy = _profile_and_policy(caller)
        withheld = "temporary" if temporary else "paused" if profile and profile.is_paused else ""
        withheld = withheld or ("" if policy.rules.enabled else "memory_off")
        if profile is not None and not withheld:
            # Only now is the query embedded: that of a paused or temporary chat goes to no endpoint.
            _fill(recall, read_query(query), _bounds(policy, profile, scope), token_budget, limit)
            if recall.degraded == "reembedding":
                embed_later(caller.principal_id)
            trace = Trace(
                id=recall.trace_id,
                conversation_id=conversation_id,
                turn_id=turn_id,
                scope=scope,
                token_budget=token_budget,
                tokens=recall.tokens,
                served=[item.memory.id for item in recall.items],
                candidates=[
                    {"id": key.hex, "score": score, "outcome": why} for key, score, why in recall.weighed
                ],
                degraded=recall.degraded,
                actor_kind=caller.actor.kind,
                actor_id=caller.actor.id,
            )
            insert(trace)
            mark_used([item.memory for item in recall.items])
        audit.record(
            MemoryEvent.RECALLED,
            actor=caller.actor,
            principal=caller.principal_id,
            subject=recall.trace_id,
            reason=withheld,
            items=len(recall.items),
            ms=round((perf_counter() - started) * 1000, 1),
        )
    return recall


def _profile_and_policy(caller: Caller) -> tuple[Profile | None, Policy]:
    rows = run(_PROFILE_OF, {"owner": caller.principal_id, "organisation": caller.organisation_id})
    return (_PROFILE.build(rows[0]), policy_from(rows[0][-1])) if rows else (None, Policy())


def _bounds(policy: Policy, profile: Profile, scope: str | None) -> Bounds:
    blocked = [*policy.blocked_categories, *profile.blocked_categories]
    return Bounds(scope, scope in profile.sealed_scopes, blocked, policy.rules.blocked_terms)


def _fill(recall: Recall, query: Query, bounds: Bounds, token_budget: int, limit: int) -> None:
    found, choice = _choose(query, bounds, token_budget, limit)
    memories = fetch_served({key: taken.ranked.match.version for key, taken in choice.taken.items()})
    # One that changed since the scan is left out. That can only shorten the context.
    served = [(memories[key], taken) for key, taken in choice.taken.items() if key in memories]
    recall.items = [Item(memory, taken.ranked.score, taken.reason) for memory, taken in served]
    recall.weighed = [
        each for key, each in choice.weighed.items() if key in memories or key not in choice.taken
    ]
    recall.context = render(taken.line for _, taken in served)
    recall.tokens = choice.tokens_of(memories)
    # A return to the built-in model leaves no mark on the rows: they only seem to lag.
    overtaken = found.overtaken or (found.lagging and current_choice() != query.choice)
    changing = "embedder_changed" if overtaken else "reembedding" if found.lagging else ""
    recall.degraded = query.degraded or changing


def _choose(query: Query, bounds: Bounds, token_budget: int, limit: int) -> tuple[Shortlist, Choice]:
    found = latest = shortlist(query, bounds, limit + SPARE)
    looks = 1
    while True:
        ranked = rank(found.matches, query, found.corpus)
        choice = Choice(ranked, found.conflicts, token_budget=token_budget, limit=limit)
        too_long = [item.match for item in ranked if choice.weighed[item.match.id].outcome == "over_budget"]
        crowded = len(too_long) > SPARE // 2 and latest.corpus.size > len(latest.matches)
        left = token_budget - choice.spent
        if not (crowded and choice.room and left >= MIN_LINE_TOKENS and looks < MAX_LOOKS):
            return found, choice
        shortest = min(len(match.text.encode()) for match in too_long)
        latest = shortlist(query, bounds, limit + SPARE, max_bytes=min(shortest - 1, left * BYTES_A_TOKEN))
        found.matches = list({match.id: match for match in found.matches + latest.matches}.values())
        found.conflicts += latest.conflicts
        looks += 1
