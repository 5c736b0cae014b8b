"""An exact scan of one owner's rows. There is no shared index that other people's memories could crowd."""

from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.expressions import RawSQL
from pgvector import HalfVector
from pgvector.django import MaxInnerProduct

from accounts.models import Profile
from memory.embedding.embedder import Vector
from memory.models import Memory
from policies.policy import Policy


class Match(NamedTuple):
    id: UUID
    similarity: float
    length: int
    # Only fetched for rows that share a term with the query.
    terms: list[str] | None
    pinned: bool
    type: str


def recallable(profile: Profile, policy: Policy, scope: str | None) -> QuerySet[Memory]:
    in_scope = Q(scope=scope) if scope in profile.sealed_scopes else Q(scope=scope) | Q(scope=None)
    memories = Memory.objects.active().filter(in_scope)
    blocked = [*policy.blocked_categories, *profile.blocked_categories]
    return memories.exclude(categories__overlap=blocked) if blocked else memories


def scan(memories: QuerySet[Memory], vector: Vector, terms: Collection[str]) -> list[Match]:
    rows = memories.annotate(
        similarity=MaxInnerProduct("embedding", HalfVector(vector)) * -1.0,
        matched=Case(When(terms__overlap=[*terms, ""], then=F("terms"))),
    )
    return [
        Match(*row) for row in rows.values_list("id", "similarity", "terms__len", "matched", "pinned", "type")
    ]


def neighbours(memories: QuerySet[Memory], memory: Memory, k: int = 8) -> list[Memory]:
    """The `k` others most like `memory`, nearest first. It need not be saved yet, but must be indexed.

    Only the order is promised, since the scale depends on the search embedder: compare the texts with
    `builtin_embedder()` for a similarity. Without a vector, the order is by shared words.
    """
    others = memories.exclude(id=memory.id)
    if memory.embedding is None:
        shared = RawSQL("SELECT count(*) FROM unnest(terms) AS term WHERE term = ANY(%s)", [memory.terms])
        return list(others.filter(terms__overlap=memory.terms).order_by(shared.desc())[:k])
    nearest = others.order_by(MaxInnerProduct("embedding", _half(memory.embedding))).values_list(
        "id", flat=True
    )
    ids = list(nearest[:k])
    return sorted(memories.filter(id__in=ids), key=lambda other: ids.index(other.id))


def _half(vector: Vector | HalfVector) -> HalfVector:
    return vector if isinstance(vector, HalfVector) else HalfVector(vector)
