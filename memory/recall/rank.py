"""Scoring by meaning and by words."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from memory.recall.search import Match

MEANING_WEIGHT = 0.7
MIN_SIMILARITY = 0.25
K1, B = 1.2, 0.75


class Ranked(NamedTuple):
    match: Match
    score: float
    relevant: bool


def rank(matches: Sequence[Match], terms: Collection[str]) -> list[Ranked]:
    keyword = _bm25(matches, set(terms))
    best = max(keyword, default=0.0) or 1.0
    ranked = [
        Ranked(
            match,
            MEANING_WEIGHT * max(match.similarity, 0.0) + (1 - MEANING_WEIGHT) * words / best,
            relevant=match.similarity >= MIN_SIMILARITY or words > 0,
        )
        for match, words in zip(matches, keyword, strict=True)
    ]
    return sorted(ranked, key=lambda item: item.score, reverse=True)


def _bm25(matches: Sequence[Match], terms: set[str]) -> list[float]:
    """The statistics are this owner's alone, so nobody's scores say anything about anybody else."""
    found = [Counter(term for term in match.terms or () if term in terms) for match in matches]
    holders = Counter(term for counts in found for term in counts)
    rarity = {term: math.log(1 + (len(matches) - n + 0.5) / (n + 0.5)) for term, n in holders.items()}
    average = sum(match.length for match in matches) / max(len(matches), 1)
    return [
        sum(
            rarity[term] * n * (K1 + 1) / (n + K1 * (1 - B + B * match.length / average))
            for term, n in counts.items()
        )
        for match, counts in zip(matches, found, strict=True)
    ]
