"""Searching any set of one owner's memories, for the console and the curator. Recall uses `shortlist`."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from django.db.models import Avg, Case, Count, Expression, F, Q, QuerySet, When
from django.db.models.expressions import RawSQL
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from memory.embedding.embedder import Vector
from memory.models import Memory
from memory.recall.query import Query, query_of, words_of
from memory.recall.rank import BAR, TRUST, Corpus, blend


class Found(NamedTuple):
    id: UUID
    similarity: float
    # Only fetched for rows that share a term with the query.
    terms: list[str] | None


def scan(memories: QuerySet[Memory], vector: Vector | Expression, terms: Collection[str]) -> list[Found]:
    """Every memory that is near in meaning or shares a term. An expression stands for the similarity."""
    similarity = vector if isinstance(vector, Expression) else _similarity("embedding", vector)
    shares_a_term = Q(terms__overlap=[*terms, ""])
    rows = memories.annotate(similarity=similarity, matched=Case(When(shares_a_term, then=F("terms"))))
    rows = rows.filter(shares_a_term | Q(similarity__gte=BAR))
    return [Found(*row) for row in rows.values_list("id", "similarity", "matched")]


def search_memories(memories: QuerySet[Memory], text: str) -> list[UUID]:
    """For a person looking through their own memories: all that match, best first, with no trace."""
    query = query_of(words_of(text))
    found = scan(memories, _similarity_to(query), query.terms)
    totals = memories.aggregate(size=Count("id"), length=Avg("terms__len"))
    wanted = set(query.terms)
    holders = Counter(term for each in found for term in wanted.intersection(each.terms or ()))
    corpus = Corpus(totals["size"], totals["length"] or 1, holders)
    keyword = corpus.bm25([each.terms or () for each in found])
    best = max(keyword, default=0.0) or 1.0
    scores = {
        each.id: blend(each.similarity, words / best) for each, words in zip(found, keyword, strict=True)
    }
    return sorted(scores, key=scores.__getitem__, reverse=True)


def neighbours(memories: QuerySet[Memory], memory: Memory, k: int = 8) -> list[Memory]:
    """The `k` others most like `memory` by the built-in model, nearest first.

    It need not be saved yet, but must be indexed. Without a vector, the order is by shared words.
    """
    others = memories.exclude(id=memory.id)
    if memory.embedding is None:
        shared = RawSQL("SELECT count(*) FROM unnest(terms) AS term WHERE term = ANY(%s)", [memory.terms])
        return list(others.filter(terms__overlap=memory.terms).order_by(shared.desc())[:k])
    nearest = others.order_by(_similarity("embedding", memory.embedding).desc())
    ids = list(nearest.values_list("id", flat=True)[:k])
    return sorted(memories.filter(id__in=ids), key=lambda other: ids.index(other.id))


def _similarity(column: str, vector: Vector | list[float]) -> Expression:
    similarity: Expression = MaxInnerProduct(column, HalfVector(vector)) * -1.0
    return similarity


def _similarity_to(query: Query) -> Expression:
    builtin = _similarity("embedding", query.vector) * TRUST[query.language]
    if query.choice is None or query.custom_vector is None:
        return builtin
    custom = _similarity("custom_embedding", query.custom_vector) * query.choice.gain + query.choice.offset
    return Case(When(embedded_by=query.choice.id, then=custom), default=builtin)
