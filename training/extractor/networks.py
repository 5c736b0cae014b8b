"""Train one of the classifier's networks, on all heads at once, with AdamW."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.embedding.embedder import Vector
from memory.language.classifier.network import Network, forward

NARROW, PHRASES, HIDDEN = 96, 192, 128
EPOCHS, BATCH, RATE, DECAY, DROPOUT = 14, 64, 3e-3, 0.1, 0.3
_WARM_UP = 0.1
# A few of MiniLM's dimensions hardly vary, and scaling them up would only add noise.
_LEAST_SPREAD = 0.05
# Drawing a new dropout mask for every token would take longer than the step itself.
_MASKS = 2 * BATCH * 128


class Targets(NamedTuple):
    """A row for each text, and a column for each label of each head."""

    wanted: Vector
    weights: Vector
    """Zero where a head doesn't learn from a text."""
    sizes: NDArray[np.int64]
    """How many columns each head has."""

    def of(self, rows: NDArray[np.int64]) -> "Targets":
        return Targets(self.wanted[rows], self.weights[rows], self.sizes)


def starts_of(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.cumsum(lengths) - lengths


def _probabilities(logits: Vector, sizes: NDArray[np.int64]) -> Vector:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares: Vector = odds / np.repeat(np.add.reduceat(odds, starts_of(sizes), axis=1), sizes, axis=1)
    return shares


def gradients(
    network: Network, tokens: Vector, lengths: NDArray[np.int64], cues: Vector, kept: Vector, targets: Targets
) -> dict[str, Vector]:
    """Of the weighted cross-entropy, as a mean over the texts."""
    seen, starts = forward(network, tokens, lengths, cues, kept), starts_of(lengths)
    logits = (_probabilities(seen.logits, targets.sizes) - targets.wanted) * targets.weights / len(lengths)
    hidden = (logits @ network["logits"].T) * (seen.hidden > 0)
    pooled = (hidden @ network["hidden"].T) * kept
    width = seen.phrases.shape[1]
    at_peak = seen.phrases == np.repeat(seen.pooled[:, :width], lengths, axis=0)
    means = pooled[:, width : 2 * width] / lengths[:, None].astype(np.float32)
    phrases = np.repeat(pooled[:, :width], lengths, axis=0) * at_peak + np.repeat(means, lengths, axis=0)
    phrases *= seen.phrases > 0
    before, own, after = np.hsplit(phrases @ network["phrases"].T, 3)
    before[starts] = after[starts + lengths - 1] = 0
    narrow = own + np.roll(before, -1, axis=0) + np.roll(after, 1, axis=0)
    layers = {
        "narrow": (tokens, narrow),
        "phrases": (seen.windows, phrases),
        "hidden": (seen.pooled * kept, hidden),
        "logits": (seen.hidden, logits),
    }
    return {name: given.T @ error for name, (given, error) in layers.items()} | {
        f"{name}_bias": error.sum(axis=0) for name, (_, error) in layers.items()
    }


def untrained(inputs: int, cues: int, columns: int, chance: np.random.Generator) -> dict[str, Vector]:
    shapes = {
        "narrow": (inputs, NARROW),
        "phrases": (3 * NARROW, PHRASES),
        "hidden": (2 * PHRASES + cues, HIDDEN),
        "logits": (HIDDEN, columns),
    }
    network = {}
    for name, shape in shapes.items():
        network[name] = chance.standard_normal(shape, dtype=np.float32) / shape[0] ** 0.5
        network[f"{name}_bias"] = np.zeros(shape[1], dtype=np.float32)
    return network


def _dropout(shape: tuple[int, int], chance: np.random.Generator) -> Vector:
    return (chance.random(shape, dtype=np.float32) > DROPOUT) / np.float32(1 - DROPOUT)


def trained(states: Sequence[Vector], cues: Vector, targets: Targets, seed: int) -> Network:
    chance = np.random.default_rng(seed)
    sample = np.vstack(states[::5], dtype=np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + _LEAST_SPREAD
    scaled = [(each - mean) / spread for each in states]
    lengths = np.array([len(each) for each in states])
    network = untrained(len(mean), cues.shape[1], targets.wanted.shape[1], chance)
    momenta, squares = ({name: np.zeros_like(each) for name, each in network.items()} for _ in range(2))
    masks = _dropout((_MASKS, len(mean)), chance)
    order = np.hstack([chance.permutation(len(states)) for _ in range(EPOCHS)])
    batches = order[: len(order) // BATCH * BATCH].reshape(-1, BATCH)
    for step, rows in enumerate(batches, start=1):
        tokens = np.vstack([scaled[row] for row in rows])
        tokens *= masks[chance.integers(_MASKS // 2) :][: len(tokens)]
        kept = _dropout((BATCH, len(network["hidden"])), chance)
        done = step / len(batches)
        rate = RATE * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        for name, slope in gradients(
            network, tokens, lengths[rows], cues[rows], kept, targets.of(rows)
        ).items():
            momenta[name] += 0.1 * (slope - momenta[name])
            squares[name] += 0.01 * (slope**2 - squares[name])
            network[name] *= 1 - rate * DECAY
            network[name] -= rate * (1 - 0.99**step) ** 0.5 * momenta[name] / (np.sqrt(squares[name]) + 1e-8)
    # The first layer takes over the scaling, so that the product can hand it the states as they are.
    narrow = network["narrow"] / spread[:, None]
    return network | {"narrow": narrow, "narrow_bias": network["narrow_bias"] - mean @ narrow}
