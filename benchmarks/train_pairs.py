"""Rebuild the weights of the pair classifier from training/pairs. The pairs are model-written."""

import json
from pathlib import Path

import numpy as np

from memory.embedding.embedder import builtin_embedder
from memory.language.change.claims import claim_of
from memory.language.change.classifier import WEIGHTS, Odds
from memory.language.change.features import Pair, features

PAIRS = Path(__file__).parents[1] / "training" / "pairs"
PENALTY = 0.002
STEPS = 20_000
RATE = 0.1


def training_pairs() -> list[tuple[str, str, str]]:
    """Each as old, new and relation."""
    return [
        (*line.split(" | "), relation)
        for relation in Odds._fields
        for line in (PAIRS / f"{relation}.txt").read_text(encoding="utf-8").splitlines()
    ]


def fit() -> dict[str, list[float]]:
    pairs = training_pairs()
    # Which wording came first is chance, unless one replaces the other.
    pairs += [(new, old, relation) for old, new, relation in pairs if relation == "duplicate"][::2]
    embed = builtin_embedder().embed
    rows = [{"bias": 1.0, **features(Pair(claim_of(old), claim_of(new), embed))} for old, new, _ in pairs]
    inputs = np.array([list(row.values()) for row in rows])
    wanted = np.array([[relation == name for name in Odds._fields] for *_, relation in pairs], dtype=float)
    weights = np.zeros((inputs.shape[1], wanted.shape[1]))
    for _ in range(STEPS):
        scores = np.exp(inputs @ weights)
        slope = inputs.T @ (scores / scores.sum(axis=1, keepdims=True) - wanted) / len(inputs)
        slope[1:] += PENALTY * weights[1:]
        weights -= RATE * slope
    return dict(zip(rows[0], weights.round(3).tolist(), strict=True))


if __name__ == "__main__":
    lines = ",\n".join(f'  "{name}": {json.dumps(row)}' for name, row in fit().items())
    WEIGHTS.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
