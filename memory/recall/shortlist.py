"""One statement that scores every memory an owner may be given, and brings back only the likeliest few.

It is an exact scan of that owner's rows: there is no shared index that other people's memories could crowd.
"""

from collections.abc import Sequence
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple
from uuid import UUID

from memory.embedding.embedder import Vector
from memory.language.terms import holds_term
from memory.recall import rank
from memory.recall.census import IN_SCOPE, Census, scope_values
from memory.recall.query import Query
from memory.recall.rank import Match
from memory.recall.serve import MEMORY, SERVED_COLUMNS
from memory.recall.sparse import packed
from tenancy.statements import run, uuids
from tenancy.wire import Packed, Row

MAX_STANDING = 50

# The columns that `_ROWS` ends with.
_PLACES = {"similarity": -4, "affinity": -3, "halfvec": -2, "terms": -1}
_MATCHED = itemgetter(
    *(_PLACES.get(name) or MEMORY.place_of(name) for name in Match._fields[: Match._fields.index("terms")])
)

_WITHIN_BOUNDS = f"""{IN_SCOPE.format(sealed="%(sealed)s")}
        AND (%(blocked)s::text[] IS NULL OR NOT categories && %(blocked)s::text[])"""
_BUILTIN = "-(embedding <#> %(vector)s::halfvec) * %(trust)s"
_CUSTOM = f"""CASE WHEN embedded_by = %(choice)s
    THEN %(offset)s - %(gain)s * (custom_embedding <#> %(custom_vector)s::halfvec)
    ELSE {_BUILTIN} END"""
_AFFINITY = "coalesce(-(topics <#> %(topics)s::sparsevec), 0)"
# Naming `text` at all makes PostgreSQL read further into every row.
_SHORT_ENOUGH = " AND octet_length(text) <= %(max_bytes)s::int"
# IS TRUE keeps it a hash look-up. As a join or with ANY, each row could scan the whole list.
_AMONG = " AND (id IN (SELECT unnest(%(among)s::uuid[]))) IS TRUE"
_ELIGIBLE = f"SELECT ctid FROM memory_memory WHERE {_WITHIN_BOUNDS}{{narrowed}}"  # noqa: S608

# Only the rows' addresses are sorted, and only the winners are read whole. BM25 here takes a term as said
# once; `rank` scores the shortlist again with the true counts.
_BEST = f"""
    ({_ELIGIBLE}
    ORDER BY {rank.MEANING_WEIGHT}::float * ({{similarity}} + {rank.TOPIC_WEIGHT}::float * {_AFFINITY})
        - coalesce(lexicon <#> %(words)s::sparsevec, 0)
        / ({1 + rank.K1 * (1 - rank.B)}::float + cardinality(terms) * %(damping)s::float) DESC, stated_at DESC
    LIMIT %(size)s::int)
    UNION ALL
    ({_ELIGIBLE} AND (pinned OR type = 'instruction')
    ORDER BY pinned DESC, {{similarity}} DESC LIMIT {MAX_STANDING})"""
_ON_TOPIC = f"""{_ELIGIBLE} AND {_AFFINITY} >= {rank.ON_TOPIC}::float
    ORDER BY {{similarity}} + {rank.TOPIC_EVIDENCE}::float * {_AFFINITY} DESC LIMIT %(size)s::int"""
_NAMED = f"{_ELIGIBLE} AND id = ANY (%(ids)s::uuid[])"
_ROWS = f"""
    SELECT {SERVED_COLUMNS},
        {{similarity}}, {_AFFINITY}, halfvec_send(embedding), array_to_string(terms, ' ')
    FROM memory_memory m WHERE owner_id = %(owner)s AND ctid = ANY (ARRAY({{wanted}}))"""  # noqa: S608


class Bounds(NamedTuple):
    """Which of the owner's active memories a recall may see."""

    scope: str | None
    sealed: bool
    blocked_categories: list[str]
    blocked_terms: frozenset[str] = frozenset()
    among: Sequence[UUID] | None = None

    def values(self) -> dict[str, Any]:
        values = scope_values(self.scope) | {
            "sealed": self.sealed,
            "blocked": self.blocked_categories or None,
        }
        return values if self.among is None else values | {"among": uuids(self.among)}


class Shortlist(NamedTuple):
    matches: list[Match]
    # Whether a longer list would hold more.
    cut: bool


class Shortlister:
    """Making one needs no vector, so it is done while the query is still being embedded."""

    def __init__(self, bounds: Bounds, census: Census) -> None:
        self._bounds, self._conflicts = bounds, census.conflicts
        scale = (1 - rank.MEANING_WEIGHT) * (1 + rank.K1) / census.best_weight
        self._values = bounds.values() | {
            "words": packed({term: rarity * scale for term, rarity in census.corpus.rarities.items()}),
            "damping": rank.K1 * rank.B / census.corpus.mean_length,
        }

    def best(self, query: Query, size: int, *, max_bytes: int | None = None) -> Shortlist:
        """The best `size` memories, the pins and instructions, and whatever contradicts one of those."""
        return self._look(_BEST, query, size, max_bytes)

    def on_topic(self, query: Query, size: int) -> list[Match]:
        """Whatever words they hold."""
        return self._look(_ON_TOPIC, query, size, None).matches

    def _look(self, wanted: str, query: Query, size: int, max_bytes: int | None) -> Shortlist:
        bounds, values = self._bounds, self._values | _meaning(query) | {"max_bytes": max_bytes}
        narrowed = ("" if max_bytes is None else _SHORT_ENOUGH) + ("" if bounds.among is None else _AMONG)
        custom, asked = query.choice is not None, size
        while True:
            found = _matches(run(_statement(wanted, narrowed, custom=custom), values | {"size": asked}))
            kept, cut = _allowed(found, bounds), len(found) >= asked
            # Only if blocked terms thin the list is a longer one needed.
            if not cut or len(found) - len(kept) <= asked - size * 3 // 4:
                break
            asked *= 8
        if rivals := _rivals(kept, self._conflicts):
            named = _statement(_NAMED, narrowed, custom=custom)
            kept += _allowed(_matches(run(named, values | {"ids": uuids(rivals)})), bounds)
        return Shortlist(kept, cut)


@cache
def _statement(wanted: str, narrowed: str, *, custom: bool) -> str:
    whole = _ROWS.replace("{wanted}", wanted)
    return whole.format(similarity=_CUSTOM if custom else _BUILTIN, narrowed=narrowed)


def _meaning(query: Query) -> dict[str, Any]:
    values: dict[str, Any] = {
        "vector": _halves(query.vector),
        "trust": rank.TRUST[query.language],
        "topics": packed(query.topics),
    }
    if query.choice is not None and query.custom_vector is not None:
        values |= {"choice": query.choice.id, "gain": query.choice.gain, "offset": query.choice.offset}
        values["custom_vector"] = _halves(query.custom_vector)
    return values


def _halves(vector: Vector) -> Packed:
    """A `halfvec` is its size, two spare bytes, then its elements."""
    return Packed(len(vector).to_bytes(2) + bytes(2) + vector.astype(">f2").tobytes())


def _matches(rows: list[Row]) -> list[Match]:
    return [Match._make((*_MATCHED(row), row[_PLACES["terms"]].split(), row)) for row in rows]


def _allowed(matches: list[Match], bounds: Bounds) -> list[Match]:
    """Terms are matched here, as the gate matches them."""
    if not bounds.blocked_terms:
        return matches
    return [match for match in matches if not holds_term(match.text, bounds.blocked_terms)]


def _rivals(matches: list[Match], conflicts: list[list[UUID]]) -> list[UUID]:
    listed = {match.id for match in matches} if conflicts else set()
    return list({key for members in conflicts if not listed.isdisjoint(members) for key in members} - listed)
