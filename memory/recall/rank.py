"""Scoring by meaning, words, topic, recency and confidence, and deciding what bears on the query at all."""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

import numpy as np
from django.utils import timezone

from memory.embedding.embedder import Vector
from memory.recall.query import Query
from memory.recall.words import Language
from tenancy.wire import Row

K1, B = 1.2, 0.75
# Meaning has this share of a score, and words have the rest.
MEANING_WEIGHT = 0.7
# A shared topic counts as this much similarity.
TOPIC_WEIGHT = 0.25
# From this affinity, a memory is on the request's topic.
ON_TOPIC = 0.3
# Recency and confidence can each take up to this share off a score. They settle near-ties and no more.
AGE_WEIGHT, DOUBT_WEIGHT = 0.08, 0.15
HALF_LIFE_SECONDS = 180 * 86_400
# The built-in model reads English. To it, any two texts in another language look alike.
TRUST = {Language.ENGLISH: 1.0, Language.OTHER_LATIN: 0.5, Language.OTHER_SCRIPT: 0.25}

# A memory is relevant when its evidence reaches the bar, which is higher for a general question.
BAR, GENERAL_BAR = 0.28, 0.25
TOPIC_EVIDENCE = 0.6
# Words count by the share of the query that they cover. A long query is taken to be this many terms.
MAX_TO_COVER = 30
WORD_EVIDENCE = {Language.ENGLISH: 0.15, Language.OTHER_LATIN: 1.5, Language.OTHER_SCRIPT: 3.0}

# How much of what the shortlisted memories have in common is taken out before they are compared again.
CENTRING = 0.5
MIN_TO_CENTRE = 20

_ORDER = attrgetter("score", "match.stated_at")


class Match(NamedTuple):
    id: UUID
    text: str
    pinned: bool
    type: str
    confidence: float
    stated_at: datetime
    line_tokens: int | None
    # On the built-in model's scale, and already discounted for a language that it can't read.
    similarity: float
    affinity: float
    # Its vector as PostgreSQL sends it.
    halfvec: bytes
    terms: list[str]
    # All its columns. Only a match that is served is made into a model.
    row: Row


def vectors_of(matches: Sequence[Match]) -> Vector:
    """A row for each. A `halfvec` starts with four bytes that are not elements."""
    halves = np.frombuffer(b"".join([match.halfvec for match in matches]), ">f2")
    return halves.reshape(len(matches), -1)[:, 2:].astype(np.float32)


class Corpus:
    """BM25's statistics. They are this owner's alone, so nobody's scores say anything about anybody else."""

    def __init__(
        self, size: float = 0, mean_length: float = 1, holders: Mapping[str, float] | None = None
    ) -> None:
        self.size, self.mean_length, self._holders = size, mean_length, holders or {}
        self.rarities = {term: self.rarity(term) for term in self._holders}

    def rarity(self, term: str) -> float:
        holders = self._holders.get(term, 1)
        return math.log(1 + (self.size - holders + 0.5) / (holders + 0.5))

    def bm25(self, documents: Sequence[Sequence[str]]) -> list[float]:
        rarities, held = self.rarities, frozenset(self.rarities).intersection
        least, per_term, scores = K1 * (1 - B), K1 * B / self.mean_length, []
        for terms in documents:
            score = 0.0
            for term in held(terms):
                count = terms.count(term)
                score += rarities[term] * count / (count + least + per_term * len(terms))
            scores.append(score * (K1 + 1))
        return scores


class Ranked(NamedTuple):
    match: Match
    score: float
    relevant: bool


def blend(meaning: float, words: float) -> float:
    return (MEANING_WEIGHT * meaning if meaning > 0 else 0.0) + (1 - MEANING_WEIGHT) * words


def rank(matches: Sequence[Match], query: Query, corpus: Corpus) -> list[Ranked]:
    keyword = corpus.bm25([match.terms for match in matches])
    best = max(keyword, default=0.0) or 1.0
    whole = sum(map(corpus.rarity, query.terms[:MAX_TO_COVER])) or 1.0
    bar, now = BAR + GENERAL_BAR * query.generality, timezone.now()
    word_evidence = WORD_EVIDENCE[query.language] / whole
    unshared, ranked = query.distinctive.isdisjoint, []
    for match, words, meaning in zip(matches, keyword, _sharpened(matches, query), strict=True):
        stated_at, affinity = match.stated_at, match.affinity
        freshness = 0.5 ** ((now - stated_at).total_seconds() / HALF_LIFE_SECONDS) if stated_at < now else 1.0
        score = blend(meaning + TOPIC_WEIGHT * affinity, words / best)
        score *= 1 - AGE_WEIGHT * (1 - freshness) - DOUBT_WEIGHT * (1 - match.confidence)
        evidence = match.similarity + TOPIC_EVIDENCE * affinity + word_evidence * words
        relevant = evidence >= bar or not unshared(match.terms)
        ranked.append(Ranked(match, round(score * 10_000) / 10_000 if score < 1 else 1.0, relevant))
    ranked.sort(key=_ORDER, reverse=True)
    return ranked


def _sharpened(matches: Sequence[Match], query: Query) -> list[float]:
    """When every match shares a name or a subject with the query, what tells them apart should decide."""
    if len(matches) < MIN_TO_CENTRE or query.choice or query.language != Language.ENGLISH:
        return [match.similarity for match in matches]
    vectors = vectors_of(matches)
    common = np.add.reduce(vectors) * (CENTRING / len(matches))
    vectors -= common
    asked = query.vector - common
    lengths = np.sqrt(np.vecdot(vectors, vectors) * (asked @ asked))
    similarities: list[float] = (np.vecdot(vectors, asked) / lengths).tolist()
    return similarities
