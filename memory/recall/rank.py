"""Scoring by meaning, words, topic, recency and confidence, and deciding what bears on the query at all."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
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


class Match(NamedTuple):
    # On the built-in model's scale, and already discounted for a language that it can't read.
    similarity: float
    affinity: float
    terms: list[str]
    vector: Vector
    # All its columns. Only a match that is served is made into a model.
    row: Row
    id: UUID
    text: str
    pinned: bool
    type: str
    confidence: float
    stated_at: datetime


@dataclass(frozen=True, slots=True)
class Corpus:
    """BM25's statistics. They are this owner's alone, so nobody's scores say anything about anybody else."""

    size: float = 0
    mean_length: float = 1
    holders: Mapping[str, float] = field(default_factory=dict)

    def rarity(self, term: str) -> float:
        holders = self.holders.get(term, 1)
        return math.log(1 + (self.size - holders + 0.5) / (holders + 0.5))

    def rarities(self) -> dict[str, float]:
        return {term: self.rarity(term) for term in self.holders}

    def bm25(self, documents: Sequence[Sequence[str]]) -> list[float]:
        rarities, scores = self.rarities(), []
        for terms in documents:
            damping, score = K1 * (1 - B + B * len(terms) / self.mean_length), 0.0
            for term in rarities.keys() & terms:
                count = terms.count(term)
                score += rarities[term] * count * (K1 + 1) / (count + damping)
            scores.append(score)
        return scores


class Ranked(NamedTuple):
    match: Match
    score: float
    relevant: bool


def blend(meaning: float, words: float) -> float:
    return MEANING_WEIGHT * max(meaning, 0.0) + (1 - MEANING_WEIGHT) * words


def rank(matches: Sequence[Match], query: Query, corpus: Corpus) -> list[Ranked]:
    keyword = corpus.bm25([match.terms for match in matches])
    best = max(keyword, default=0.0) or 1.0
    whole = sum(map(corpus.rarity, query.terms[:MAX_TO_COVER])) or 1.0
    bar, now = BAR + GENERAL_BAR * query.generality, timezone.now()
    word_evidence = WORD_EVIDENCE[query.language] / whole
    ranked = []
    for match, words, meaning in zip(matches, keyword, _sharpened(matches, query), strict=True):
        freshness = 0.5 ** (max((now - match.stated_at).total_seconds(), 0) / HALF_LIFE_SECONDS)
        score = blend(meaning + TOPIC_WEIGHT * match.affinity, words / best)
        score *= 1 - AGE_WEIGHT * (1 - freshness) - DOUBT_WEIGHT * (1 - match.confidence)
        evidence = match.similarity + TOPIC_EVIDENCE * match.affinity + word_evidence * words
        relevant = evidence >= bar or not query.distinctive.isdisjoint(match.terms)
        ranked.append(Ranked(match, round(min(score, 1.0), 4), relevant))
    return sorted(ranked, key=lambda item: (item.score, item.match.stated_at), reverse=True)


def _sharpened(matches: Sequence[Match], query: Query) -> list[float]:
    """When every match shares a name or a subject with the query, what tells them apart should decide."""
    if len(matches) < MIN_TO_CENTRE or query.choice or query.language != Language.ENGLISH:
        return [match.similarity for match in matches]
    vectors = np.array([match.vector for match in matches])
    common = np.add.reduce(vectors) * (CENTRING / len(matches))
    vectors, asked = vectors - common, query.vector - common
    lengths = np.sqrt(np.vecdot(vectors, vectors) * (asked @ asked))
    similarities: list[float] = (np.vecdot(vectors, asked) / lengths).tolist()
    return similarities
