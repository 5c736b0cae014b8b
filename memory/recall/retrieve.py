"""Recall: the memories that bear on a query, within a token budget, with a trace of the choice."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple, ParamSpec
from uuid import UUID, uuid4

from accounts.callers import Caller, Right
from accounts.models import Profile
from audit import log as audit
from memory.embedding.chosen import chosen_embedder, current_choice
from memory.events import MemoryEvent
from memory.models import EmbedderChoice, Memory, Trace
from memory.recall.census import Census, ask_for_census
from memory.recall.choose import Choice, Taken, Weighed
from memory.recall.index import embed_later
from memory.recall.query import Query, Words, query_of, words_of
from memory.recall.rank import Match, rank
from memory.recall.render import render
from memory.recall.search import search_memories
from memory.recall.serve import mark_used, memory_of
from memory.recall.shortlist import Bounds, Shortlister
from policies.policy import POLICY_SQL, Policy, policy_from
from tenancy.scope import prepared_scope
from tenancy.statements import Columns, begin_commit, hurry, insert, pipelined, run
from tenancy.wire import Row

__all__ = ["Item", "Recall", "Search", "Weighed", "recalling", "retrieve", "search_memories"]

P = ParamSpec("P")

# How many more than the limit are weighed: the second scoring reorders them, and some won't fit.
SPARE = 20
# How often to look for shorter memories, when the best ones are all too long.
MAX_LOOKS = 3
MIN_LINE_TOKENS, BYTES_A_TOKEN = 8, 6
# A request with this share in one topic gets a look for so many memories on it, if the best have none.
CLEAR_TOPIC, FOR_THE_TOPIC = 0.5, 4

_PROFILE = Columns(Profile, "p", without={"pauses", "fingerprint_key", "time_zone"})
_PROFILE_OF = f"SELECT {_PROFILE}, {POLICY_SQL} FROM accounts_profile p WHERE owner_id = %(owner)s"  # noqa: S608


class Item(NamedTuple):
    memory: Memory
    score: float
    reason: str


class Search(NamedTuple):
    """Makes a recall a plain search: best first, and `limit` counts pins and instructions too."""

    # The only memories that may be given. None is all of them.
    among: Sequence[UUID] | None = None
    threshold: float = 0


@dataclass(slots=True)
class Recall:
    trace_id: UUID = field(default_factory=uuid4)
    items: list[Item] = field(default_factory=list)
    weighed: list[Weighed] = field(default_factory=list)
    context: str = ""
    tokens: int = 0
    # Why the operator's embedder was not used, or not for every memory. Empty when all is well.
    degraded: str = ""


@contextmanager
def recalling(
    caller: Caller,
    query: str,
    *,
    token_budget: int = 512,
    limit: int = 8,
    conversation_id: str | None = None,
    turn_id: str | None = None,
    scope: str | None = None,
    temporary: bool = False,
    search: Search | None = None,
) -> Iterator[Recall]:
    """The block runs while the trace and the audit event commit. It may prepare an answer, but not query.

    Nothing is cached between recalls, so every change counts from its commit, in every process.
    """
    caller.require(Right.RECALL)
    scope = caller.within(scope)
    recall, started = Recall(), perf_counter()
    # A sample could miss the one memory that an operator's embedder has yet to see.
    words, whole = words_of(query), chosen_embedder() is not None

    def first() -> tuple[list[Row], Callable[[], Census]]:
        person = {"owner": caller.principal_id, "organisation": caller.organisation_id}
        return run(_PROFILE_OF, person), ask_for_census(words.terms, scope, whole=whole)

    with prepared_scope(caller.principal_id, first) as (person, census):
        profile, policy = _profile_and_policy(person)
        withheld = "temporary" if temporary else "paused" if profile and profile.is_paused else ""
        withheld = withheld or ("" if policy.rules.enabled else "memory_off")
        trace, taken = None, []
        if profile is not None and not withheld:
            trace = Trace(
                id=recall.trace_id,
                conversation_id=conversation_id,
                turn_id=turn_id,
                scope=scope,
                token_budget=token_budget,
                actor_kind=caller.actor.kind,
                actor_id=caller.actor.id,
            )
            bounds = _bounds(policy, profile, scope, search)
            # Only now may the operator's embedder see the query: that of a paused chat goes to no endpoint.
            taken = _weigh(recall, words, census(), bounds, token_budget, limit, search)
            if recall.degraded == "reembedding":
                embed_later(caller.principal_id)
        with pipelined():
            mark_used(each.ranked.match.row for each in taken)
            hurry()
            if trace is not None:
                insert(_completed(trace, recall, taken))
            audit.record(
                MemoryEvent.RECALLED,
                actor=caller.actor,
                principal=caller.principal_id,
                subject=recall.trace_id,
                reason=withheld,
                items=len(taken),
                ms=round((perf_counter() - started) * 1000, 1),
            )
            begin_commit()
            recall.items = [Item(memory_of(each.match.row), each.score, why) for each, why, *_ in taken]
            recall.context = render(each.line for each in taken)
            yield recall


def _finished(start: Callable[P, AbstractContextManager[Recall]]) -> Callable[P, Recall]:
    def whole(*args: P.args, **kwargs: P.kwargs) -> Recall:
        with start(*args, **kwargs) as recall:
            return recall

    return whole


retrieve = _finished(recalling)


def _profile_and_policy(rows: list[Row]) -> tuple[Profile | None, Policy]:
    return (_PROFILE.build(rows[0]), policy_from(rows[0][-1])) if rows else (None, Policy())


def _bounds(policy: Policy, profile: Profile, scope: str | None, search: Search | None) -> Bounds:
    blocked = [*policy.blocked_categories, *profile.blocked_categories]
    among = search.among if search else None
    return Bounds(scope, scope in profile.sealed_scopes, blocked, policy.rules.blocked_terms, among)


def _completed(trace: Trace, recall: Recall, taken: list[Taken]) -> Trace:
    trace.tokens, trace.degraded = recall.tokens, recall.degraded
    trace.served = [each.ranked.match.id for each in taken]
    trace.candidates, trace.scores, trace.outcomes = tuple(zip(*recall.weighed, strict=True)) or ((), (), ())
    return trace


def _weigh(
    recall: Recall,
    words: Words,
    census: Census,
    bounds: Bounds,
    token_budget: int,
    limit: int,
    search: Search | None,
) -> list[Taken]:
    if not census.corpus.size:
        return []
    shortlister = Shortlister(bounds, census)
    query = query_of(words)
    choice = _choose(query, shortlister, census, token_budget, limit)
    if search is not None:
        choice.keep_best(limit, search.threshold)
    recall.weighed = choice.weighed()
    recall.tokens = choice.spent if choice.taken else 0
    recall.degraded = query.degraded or _change_of_embedder(query.choice, *census.embedders)
    return list(choice.taken.values())


def _change_of_embedder(ours: EmbedderChoice | None, earliest: int, latest: int) -> str:
    if ours is None or earliest == latest == ours.id:
        return ""
    # A return to the built-in model leaves no mark on the rows: they only seem to lag.
    return "embedder_changed" if latest > ours.id or current_choice() != ours else "reembedding"


def _choose(query: Query, shortlister: Shortlister, census: Census, token_budget: int, limit: int) -> Choice:
    def choice_among(matches: list[Match]) -> Choice:
        ranked = rank(matches, query, census.corpus)
        return Choice(ranked, census.conflicts, token_budget=token_budget, limit=limit)

    matches, cut = shortlister.best(query, limit + SPARE)
    choice = choice_among(matches)
    clear_topic = max(query.topics.values(), default=0) >= CLEAR_TOPIC
    if cut and clear_topic and not choice.room and choice.lacks_the_topic():
        matches = _each_once(matches + shortlister.on_topic(query, FOR_THE_TOPIC))
        choice = choice_among(matches)
    for _ in range(MAX_LOOKS - 1):
        too_long, left = choice.too_long(), token_budget - choice.spent
        if not (cut and len(too_long) > SPARE // 2 and choice.room and left >= MIN_LINE_TOKENS):
            break
        max_bytes = min(min(len(match.text.encode()) for match in too_long) - 1, left * BYTES_A_TOKEN)
        shorter, cut = shortlister.best(query, limit + SPARE, max_bytes=max_bytes)
        matches = _each_once(matches + shorter)
        choice = choice_among(matches)
    return choice


def _each_once(matches: list[Match]) -> list[Match]:
    return list({match.id: match for match in matches}.values())
