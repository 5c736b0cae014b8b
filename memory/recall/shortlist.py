"""One statement that scores every memory an owner may be given, and brings back only the likeliest few.

It is an exact scan of that owner's rows: there is no shared index that other people's memories could crowd.
"""

from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
import orjson
from django.utils import timezone
from pgvector import HalfVector

from memory.embedding.embedder import Vector
from memory.language.terms import holds_term
from memory.recall import rank
from memory.recall.query import MAX_TERMS, Query
from memory.recall.rank import Corpus, Match
from memory.recall.sparse import place_of, sparse
from tenancy.scope import current_owner
from tenancy.statements import Packed, run

MAX_STANDING = 50
# A float adds up this many powers of two exactly.
LANE = MAX_TERMS // 2


class Bounds(NamedTuple):
    """Which of the owner's active memories a recall may see."""

    scope: str | None
    sealed: bool
    blocked_categories: list[str]
    blocked_terms: frozenset[str] = frozenset()


@dataclass(slots=True)
class Shortlist:
    matches: list[Match] = field(default_factory=list)
    corpus: Corpus = field(default_factory=Corpus)
    # The members of each unanswered contradiction that touches a match. Those within bounds are matches too.
    conflicts: list[list[UUID]] = field(default_factory=list)
    # Some memories have no vector from this process's embedder yet, or have one from a later choice.
    lagging: bool = False
    overtaken: bool = False


_BUILTIN = "-(embedding <#> %(vector)b::halfvec)"
_CUSTOM = f"""CASE WHEN embedded_by = %(choice)s
    THEN %(offset)s - %(gain)s * (custom_embedding <#> %(custom_vector)b::halfvec)
    ELSE {_BUILTIN} * %(trust)s END"""
_CHOICES = "min(coalesce(embedded_by, 0)) AS earliest, max(embedded_by) AS latest"
_FEW_HITS = "(-(lexicon <#> %(low_bits)s::sparsevec))::bigint"
_MANY_HITS = f"{_FEW_HITS} | ((-(lexicon <#> %(high_bits)s::sparsevec))::bigint << {LANE})"

# `hits` has a bit for each of the query's terms that a memory holds. Grouping by it counts every term's
# holders in one pass, and gives each combination of terms its BM25 weight. That takes a term as said once;
# `rank` scores the shortlist again with the true counts.
_SHORTLIST = """
WITH scanned AS MATERIALIZED (
    SELECT id, stated_at, {similarity} AS similarity,
        coalesce(-(topics <#> %(topics)s::sparsevec), 0) AS affinity,
        coalesce({hits}, 0) AS hits,
        cardinality(terms) AS length, embedded_by, pinned, pinned OR type = 'instruction' AS standing
    FROM memory_memory
    WHERE owner_id = %(owner)s AND state = 'active' AND forgotten_at IS NULL
        AND (expires_at IS NULL OR expires_at > %(now)s)
        AND (scope = %(scope)s::text OR (scope IS NULL AND NOT %(sealed)s))
        AND (%(blocked)s::text[] IS NULL OR NOT categories && %(blocked)s::text[])
        AND (%(max_bytes)s::int IS NULL OR octet_length(text) <= %(max_bytes)s::int)
), kinds AS MATERIALIZED (
    SELECT hits, count(*)::float AS holders, sum(length)::float AS length, {choices}
    FROM scanned GROUP BY hits
), corpus AS MATERIALIZED (
    SELECT sum(holders) AS size, greatest(sum(length) / sum(holders), 1) AS length,
        min(earliest) AS earliest, max(latest) AS latest
    FROM kinds
), rarities AS MATERIALIZED (
    SELECT number, sum(holders) AS holders,
        ln(1 + ((SELECT size FROM corpus) - sum(holders) + 0.5) / (sum(holders) + 0.5)) AS rarity
    FROM generate_series(0, %(terms)s::int - 1) AS number JOIN kinds ON (hits >> number) & 1 = 1
    GROUP BY number
), weights AS MATERIALIZED (
    SELECT array_agg(hits) AS kinds, array_agg(weight) AS weights, max(weight) AS most FROM (
        SELECT hits, (SELECT sum(rarity) FROM rarities WHERE (hits >> number) & 1 = 1) AS weight
        FROM kinds WHERE hits <> 0 ORDER BY holders DESC
    ) AS commonest_first
), best AS MATERIALIZED (
    (SELECT id, similarity, affinity FROM scanned
        ORDER BY {meaning}::float * (similarity + {topic}::float * affinity) + CASE WHEN hits = 0 THEN 0 ELSE
            (SELECT weights FROM weights)[array_position((SELECT kinds FROM weights), hits)]
            * (SELECT (1 - {meaning}::float) * (1 + {k1}::float) / most FROM weights)
            / (1 + {k1}::float * (1 - {b}::float) + length * (SELECT {k1}::float * {b} / length FROM corpus))
            END DESC, stated_at DESC
        LIMIT %(size)s::int)
    UNION
    (SELECT id, similarity, affinity FROM scanned WHERE standing
        ORDER BY pinned DESC, similarity DESC LIMIT {max_standing})
), conflicts AS MATERIALIZED (
    SELECT members FROM memory_conflict
    WHERE owner_id = %(owner)s AND resolved_at IS NULL AND kind = 'contradiction'
        AND members && ARRAY(SELECT id FROM best)
), listed AS (
    SELECT * FROM best
    UNION
    SELECT id, similarity, affinity FROM scanned
    WHERE EXISTS (SELECT FROM conflicts) AND id = ANY (ARRAY(SELECT unnest(members) FROM conflicts))
)
SELECT similarity, affinity, memory.*, CASE WHEN row_number() OVER () = 1 THEN (
    SELECT json_build_array(size, length, earliest, latest,
        (SELECT json_agg(json_build_array(number, holders)) FROM rarities),
        (SELECT json_agg(members) FROM conflicts))::text
    FROM corpus) END
FROM listed, LATERAL (
    SELECT array_to_string(terms, ' '), halfvec_send(embedding), id, text, pinned, type, confidence,
        date_part('epoch', stated_at), version
    FROM memory_memory m WHERE m.owner_id = %(owner)s AND m.id = listed.id LIMIT 1
) AS memory"""


@cache
def _statement(*, custom: bool, many_terms: bool) -> str:
    return _SHORTLIST.format(
        similarity=_CUSTOM if custom else f"{_BUILTIN} * %(trust)s",
        choices=_CHOICES if custom else "0 AS earliest, 0 AS latest",
        hits=_MANY_HITS if many_terms else _FEW_HITS,
        k1=rank.K1,
        b=rank.B,
        meaning=rank.MEANING_WEIGHT,
        topic=rank.TOPIC_WEIGHT,
        max_standing=MAX_STANDING,
    )


def shortlist(query: Query, bounds: Bounds, size: int, *, max_bytes: int | None = None) -> Shortlist:
    """The best `size` memories, the pins and instructions, and whatever contradicts one of those."""
    found = _scan(query, bounds, size, max_bytes)
    if not bounds.blocked_terms:
        return found
    # Terms are matched here, as the gate matches them. Only if that thins the list is a longer one needed.
    asked = size
    while True:
        kept = [match for match in found.matches if not holds_term(match.text, bounds.blocked_terms)]
        if len(found.matches) - len(kept) <= asked - size * 3 // 4 or asked >= found.corpus.size:
            found.matches = kept
            return found
        asked *= 8
        found = _scan(query, bounds, asked, max_bytes)


def _scan(query: Query, bounds: Bounds, size: int, max_bytes: int | None) -> Shortlist:
    # Keyed by place, in case two terms share one.
    terms = list({place_of(term): term for term in query.terms}.values())
    values: dict[str, Any] = {
        "owner": current_owner(),
        "now": timezone.now(),
        "scope": bounds.scope,
        "sealed": bounds.sealed,
        "blocked": bounds.blocked_categories or None,
        "max_bytes": max_bytes,
        "size": size,
        "vector": _packed(query.vector),
        "trust": rank.TRUST[query.language],
        "topics": sparse(query.topics).to_text(),
        "low_bits": _bits(terms[:LANE]),
        "high_bits": _bits(terms[LANE:]),
        "terms": len(terms),
    }
    choice = query.choice
    if choice is not None and query.custom_vector is not None:
        values |= {"choice": choice.id, "gain": choice.gain, "offset": choice.offset}
        values["custom_vector"] = _packed(query.custom_vector)
    rows = run(_statement(custom=choice is not None, many_terms=len(terms) > LANE), values)
    if not rows:
        return Shortlist()
    count, length, earliest, latest, holders, conflicts = orjson.loads(
        next(row[-1] for row in rows if row[-1])
    )
    # Each vector comes after four bytes that give its size.
    vectors = (
        np.frombuffer(b"".join(row[3][4:] for row in rows), ">f2").astype(np.float32).reshape(len(rows), -1)
    )
    return Shortlist(
        [
            Match(similarity, affinity, words.split(), vector, *rest)
            for (similarity, affinity, words, _, *rest, _), vector in zip(rows, vectors, strict=True)
        ],
        Corpus(count, length, {terms[number]: held for number, held in holders or ()}),
        [[UUID(member) for member in members] for members in conflicts or ()],
        lagging=choice is not None and earliest < choice.id,
        overtaken=choice is not None and (latest or 0) > choice.id,
    )


def _packed(vector: Vector) -> Packed:
    return Packed(HalfVector(vector).to_binary())


def _bits(terms: list[str]) -> str:
    return str(sparse({term: 2**bit for bit, term in enumerate(terms)}).to_text())
