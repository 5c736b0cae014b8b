"""A logistic regression over a pair's features. `python -m benchmarks.train_pairs` rebuilds its weights."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from memory.language.change.features import Pair, features

WEIGHTS = Path(__file__).with_name("weights.json")


class Odds(NamedTuple):
    duplicate: float
    update: float
    compatible: float


@cache
def _weights() -> dict[str, list[float]]:
    weights: dict[str, list[float]] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights


def odds(pair: Pair) -> Odds:
    values = {"bias": 1.0, **features(pair)}
    scores = np.exp(np.array(list(values.values())) @ np.array([_weights()[name] for name in values]))
    return Odds(*(scores / scores.sum()).tolist())
