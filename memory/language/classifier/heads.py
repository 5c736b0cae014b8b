"""Score a text with every head at once."""

from dataclasses import dataclass
from functools import cache
from math import log
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from memory.language.classifier.features import CHARACTERS, CUE, dense, sparse, states_of
from memory.language.classifier.network import VIEWS, Network, forward
from tenancy.scope import memo

WEIGHTS = Path(__file__).with_name("weights.npz")
# The linear model knows words and topics, and the networks know phrasing. They go wrong in different places.
LINEAR_SHARE = 0.35

Scores = dict[str, dict[str, float]]
"""For each head, the probability of each of its labels."""


@dataclass(frozen=True)
class _Weights:
    columns: list[list[str]]
    common: frozenset[str]
    rows: dict[str, int]
    cues: list[str]
    networks: list[Network]
    for_grams: NDArray[np.float32]
    for_vector: NDArray[np.float32]
    bias: NDArray[np.float32]


@cache
def _weights() -> _Weights:
    with np.load(WEIGHTS, allow_pickle=False) as saved:
        grams = saved["grams"].tobytes().decode().split("\n")
        networks: list[Network] = [
            {name[2:]: saved[name].astype(np.float32) for name in saved if name.startswith(f"{number}.")}
            for number in range(len(VIEWS))
        ]
        return _Weights(
            [column.split(":") for column in saved["columns"].tolist()],
            frozenset(saved["common"].tolist()),
            {gram: row for row, gram in enumerate(grams)},
            [gram for gram in grams if gram.startswith(CUE)],
            networks,
            *(saved[name].astype(np.float32) for name in ("for_grams", "for_vector", "bias")),
        )


def _logits(text: str) -> NDArray[np.float64]:
    weights = _weights()
    states, grams = states_of(text), sparse(text, weights.common)
    known = sorted(grams.keys() & weights.rows.keys())
    from_grams = np.array([grams[g] for g in known]) @ weights.for_grams[[weights.rows[g] for g in known]]
    logits: NDArray[np.float64] = LINEAR_SHARE * (
        from_grams + dense(states[-1]) @ weights.for_vector + weights.bias
    )
    cues, lengths = np.array([[cue in grams for cue in weights.cues]]), np.array([len(states[0])])
    for layers, network in zip(VIEWS, weights.networks, strict=True):
        tokens = np.hstack([states[layer] for layer in layers], dtype=np.float32)
        logits += (1 - LINEAR_SHARE) / len(VIEWS) * forward(network, tokens, lengths, cues).logits[0]
    return logits


def _score(text: str) -> Scores:
    weights, odds = _weights(), np.exp(_logits(text))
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
