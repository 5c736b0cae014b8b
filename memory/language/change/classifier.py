"""A logistic regression over a pair's features. `python -m benchmarks.train_pairs` rebuilds its weights."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from memory.language.change.concepts import LIGHT
from memory.language.change.features import Pair, features

WEIGHTS = Path(__file__).with_name("weights.json")
# How alike two statements must be to share a topic, when no word or attribute links them.
ONE_TOPIC_FROM = 0.34
OTHER_ATTRIBUTE_FROM = 0.4
JOB_FROM = 0.28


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
    found = Odds(*(scores / scores.sum()).tolist())
    return found if _on_one_topic(pair) else Odds(found.duplicate, 0.0, 1 - found.duplicate)


def _on_one_topic(pair: Pair) -> bool:
    """The training pairs nearly all are, so the weights take any word of change for an update."""
    if pair.shared - LIGHT or pair.rivals or pair.attributes:
        return True
    if pair.new.settings:
        return pair.cosine >= OTHER_ATTRIBUTE_FROM
    # A job ends in words that are far from its description: "I retired".
    of_job = pair.old.settings.keys() & {"employer", "occupation"}
    return pair.cosine >= (JOB_FROM if of_job else ONE_TOPIC_FROM)
