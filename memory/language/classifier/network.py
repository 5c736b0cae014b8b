"""A small convolutional network over MiniLM's token states. Training and the product both run `forward`."""

from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory.embedding.embedder import Vector

Network = Mapping[str, Vector]

VIEWS = ((0,), (1,), (0, 2))
"""There is one network for each: the layers that it reads, as places in what `token_states` gives."""


class Pass(NamedTuple):
    """Every step's result, since training goes back through them."""

    windows: Vector
    phrases: Vector
    pooled: Vector
    hidden: Vector
    logits: Vector


def forward(
    network: Network, tokens: Vector, lengths: NDArray[np.int64], cues: Vector, kept: Vector | float = 1.0
) -> Pass:
    """`tokens` holds the texts one after another. `kept` is training's dropout."""
    # Row by row for one text: BLAS spreads a product of matrices over threads, and is slow under load.
    times = np.vecmat if len(lengths) == 1 else np.matmul
    own = times(tokens, network["narrow"]) + network["narrow_bias"]
    spans = list(pairwise([0, *accumulate(lengths.tolist())]))
    # Each token between its neighbours, with zeros past the ends of its text.
    stacked = np.zeros((len(own), 3, own.shape[1]), dtype=own.dtype)
    stacked[:, 1] = own
    for start, end in spans:
        stacked[start + 1 : end, 0], stacked[start : end - 1, 2] = own[start : end - 1], own[start + 1 : end]
    windows = stacked.reshape(len(own), -1)
    phrases = np.maximum(times(windows, network["phrases"]) + network["phrases_bias"], 0)
    peaks = [np.maximum.reduce(phrases[start:end]) for start, end in spans]
    means = [np.add.reduce(phrases[start:end]) / (end - start) for start, end in spans]
    pooled = np.concatenate([peaks, means, cues], axis=1)
    hidden = np.maximum(times(pooled * kept, network["hidden"]) + network["hidden_bias"], 0)
    return Pass(windows, phrases, pooled, hidden, times(hidden, network["logits"]) + network["logits_bias"])
