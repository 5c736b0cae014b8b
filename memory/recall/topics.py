"""The kinds of request that a text bears on, which is how a request for a snack finds a nut allergy.

The model is kernel ridge regression on the built-in embedder's vectors. `python -m training.recall` makes it.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.embedding.embedder import Vector

WEIGHTS = Path(__file__).with_name("topics.npz")
# The topic of a request that nothing about a person bears on: a fact, a sum, a joke.
GENERAL = "general"

# A memory belongs to a topic in part from the first score, and wholly from the second.
MEMBERSHIP = (0.08, 0.48)
# How strongly a request is put down to its likeliest topic.
SHARPNESS = 10.0
NEGLIGIBLE = 0.02


class _Model(NamedTuple):
    names: list[str]
    examples: NDArray[np.float32]
    weights: NDArray[np.float32]


def kernel(similarities: NDArray[np.float32]) -> NDArray[np.float32]:
    weights: NDArray[np.float32] = np.exp(1.5 * (similarities - 1))
    return weights


@cache
def _model() -> _Model:
    with np.load(WEIGHTS, allow_pickle=False) as saved:
        examples = saved["examples"].astype(np.float32)
        examples /= np.linalg.norm(examples, axis=1, keepdims=True)
        return _Model(saved["names"].tolist(), examples, saved["weights"].astype(np.float32))


def _scores(vector: Vector) -> NDArray[np.float32]:
    # Row by row: a matrix product of this size would wake a pool of threads.
    model = _model()
    scores: NDArray[np.float32] = np.vecdot(model.weights, kernel(np.vecdot(model.examples, vector)))
    return scores


def _named(values: list[float], whole: float = 1.0) -> dict[str, float]:
    pairs, least = zip(_model().names, values, strict=True), NEGLIGIBLE * whole
    return {name: round(value / whole, 3) for name, value in pairs if value >= least}


def topics_of_memory(vector: Vector) -> dict[str, float]:
    """Each from 0 to 1. A memory may belong wholly to several."""
    low, high = MEMBERSHIP
    topics = _named(np.clip((_scores(vector) - low) / (high - low), 0, 1).tolist())
    topics.pop(GENERAL, None)
    return topics


def topics_of_request(vector: Vector) -> dict[str, float]:
    """Shares that add up to about 1."""
    odds = np.exp(SHARPNESS * _scores(vector)).tolist()
    return _named(odds, sum(odds))
