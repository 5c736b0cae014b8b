"""Score a text with every head at once."""

from dataclasses import dataclass
from functools import cache
from math import log
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memory.language.classifier.features import CHARACTERS, dense, sparse
from tenancy.scope import memo

WEIGHTS = Path(__file__).with_name("weights.npz")

Scores = dict[str, dict[str, float]]
"""For each head, the probability of each of its labels."""


@dataclass(frozen=True)
class _Weights:
    columns: list[list[str]]
    common: frozenset[str]
    rows: dict[str, int]
    for_grams: NDArray[np.float32]
    for_vector: NDArray[np.float32]
    bias: NDArray[np.float32]


@cache
def _weights() -> _Weights:
    with np.load(WEIGHTS, allow_pickle=False) as saved:
        return _Weights(
            [column.split(":") for column in saved["columns"].tolist()],
            frozenset(saved["common"].tolist()),
            {gram: row for row, gram in enumerate(saved["grams"].tobytes().decode().split("\n"))},
            *(saved[name].astype(np.float32) for name in ("for_grams", "for_vector", "bias")),
        )


def _score(text: str) -> Scores:
    weights = _weights()
    known = sorted(each for each in sparse(text, weights.common).items() if each[0] in weights.rows)
    from_grams = (
        np.array([value for _, value in known]) @ weights.for_grams[[weights.rows[g] for g, _ in known]]
    )
    odds = np.exp((dense(text) @ weights.for_vector + from_grams + weights.bias).astype(np.float64))
    heads: Scores = {}
    for (head, label), value in zip(weights.columns, odds.tolist(), strict=True):
        heads.setdefault(head, {})[label] = value
    totals = {head: sum(labels.values()) for head, labels in heads.items()}
    return {head: {label: each / totals[head] for label, each in heads[head].items()} for head in heads}


def scores(text: str) -> Scores:
    """Only about the first 100 words count."""
    kept, key = memo(), (_score, text)
    if key not in kept:
        kept[key] = _score(text[:CHARACTERS].encode(errors="replace").decode())
    found: Scores = kept[key]
    return found


def log_odds(probability: float) -> float:
    """Bounded, so that no one head can outvote all others."""
    bounded = min(max(probability, 0.002), 0.998)
    return log(bounded / (1 - bounded))


def likeliest(labels: dict[str, float]) -> str:
    return max(labels, key=labels.__getitem__)
