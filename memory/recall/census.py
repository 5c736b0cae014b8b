"""What recall must know of an owner's memories as a whole. It needs no vector, so it is read while the
query is still being embedded."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any
from uuid import UUID

from django.utils import timezone

from memory.recall.query import MAX_TERMS
from memory.recall.rank import Corpus
from memory.recall.sparse import packed, place_of
from tenancy.scope import current_owner
from tenancy.statements import run
from tenancy.wire import Row

# A float adds up this many powers of two exactly.
LANE = MAX_TERMS // 2
# Of more memories than this, that many are counted. Ids are random, so the lowest are a fair sample.
SAMPLE = 1_000

IN_SCOPE = """owner_id = %(owner)s AND state = 'active' AND forgotten_at IS NULL
        AND (expires_at IS NULL OR expires_at > %(now)s)
        AND (scope = %(scope)s::text OR (scope IS NULL AND NOT {sealed}))"""
_SEALED = """(%(scope)s::text IS NOT NULL AND EXISTS (
    SELECT FROM accounts_profile WHERE owner_id = %(owner)s AND %(scope)s::text = ANY (sealed_scopes)))"""


def scope_values(scope: str | None) -> dict[str, Any]:
    return {"owner": current_owner(), "now": timezone.now(), "scope": scope}


@dataclass(slots=True)
class Census:
    corpus: Corpus = field(default_factory=Corpus)
    # The greatest sum of rarities that the query's terms reach in any one memory.
    best_weight: float = 1.0
    # The members of each unanswered contradiction.
    conflicts: list[list[UUID]] = field(default_factory=list)
    # The earliest and latest choice of embedder that the memories' vectors are from. 0 is none.
    embedders: tuple[int, int] = (0, 0)


_FEW_HITS = "(-(lexicon <#> %(low_bits)s::sparsevec))::bigint"
_MANY_HITS = f"{_FEW_HITS} | ((-(lexicon <#> %(high_bits)s::sparsevec))::bigint << {LANE})"

# `hits` has a bit for each of the query's terms that a memory holds, so that one pass counts the holders of
# every term. The rows that count nothing are the conflicts.
_CENSUS = f"""
    SELECT hits, count(*), sum(length), min(embedder), max(embedder), NULL::uuid[] FROM (
        SELECT coalesce({{hits}}, 0) AS hits, cardinality(terms) AS length,
            coalesce(embedded_by, 0) AS embedder
        FROM memory_memory WHERE {IN_SCOPE.format(sealed=_SEALED)} ORDER BY id LIMIT %(sample)s::int
    ) AS counted GROUP BY hits
    UNION ALL
    SELECT 0, 0, 0, 0, 0, members FROM memory_conflict
    WHERE owner_id = %(owner)s AND resolved_at IS NULL AND kind = 'contradiction'"""  # noqa: S608


@cache
def _statement(*, many_terms: bool) -> str:
    return _CENSUS.format(hits=_MANY_HITS if many_terms else _FEW_HITS)


def ask_for_census(terms: list[str], scope: str | None, *, whole: bool) -> Callable[[], Census]:
    """It is asked for together with the settings and the policy, so it counts blocked memories too.

    Call the result once the statement has been answered.
    """
    # Keyed by place, in case two terms share one.
    terms = list({place_of(term): term for term in terms}.values())
    low, high = ({term: 2**bit for bit, term in enumerate(lane)} for lane in (terms[:LANE], terms[LANE:]))
    sample = None if whole else SAMPLE
    values = scope_values(scope) | {"low_bits": packed(low), "high_bits": packed(high), "sample": sample}
    return partial(_census_of, run(_statement(many_terms=bool(high)), values), terms, sample)


def _census_of(rows: list[Row], terms: list[str], sample: int | None) -> Census:
    kinds = [row for row in rows if row[1]]
    if not kinds:
        return Census()
    hits, counts, lengths, earliest, latest, _ = zip(*kinds, strict=True)
    held = [[term for bit, term in enumerate(terms) if each >> bit & 1] for each in hits]
    holders: dict[str, float] = {}
    for together, count in zip(held, counts, strict=True):
        for term in together:
            holders[term] = holders.get(term, 0) + count
    if sum(counts) == sample:
        # What the sample lacks may still be held, by very few.
        holders = dict.fromkeys(terms, 1.0) | holders
    corpus = Corpus(sum(counts), max(sum(lengths) / sum(counts), 1), holders)
    rarities = corpus.rarities
    best_weight = max(sum(map(rarities.__getitem__, together)) for together in held)
    return Census(
        corpus,
        # A term that the sample lacks counts as well, or a common one would weigh as if it were the rarest.
        max([best_weight, *rarities.values()]) or 1.0,
        [row[-1] for row in rows if not row[1]],
        (min(earliest), max(latest)),
    )
