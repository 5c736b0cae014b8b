"""The classifier's networks: their arithmetic, and what they are scored on."""

import re

import numpy as np
import pytest

from memory.language.classifier.network import forward
from training.extractor.examples import MESSAGES, TEXT
from training.extractor.lines import lines
from training.extractor.networks import Targets, gradients, untrained

LENGTHS = np.array([3, 6])
CUES = np.array([[1.0, 0.0], [0.0, 1.0]])


@pytest.fixture
def chance():
    return np.random.default_rng(0)


@pytest.fixture
def network(chance):
    return {name: array.astype(float) for name, array in untrained(8, 2, 5, chance).items()}


def test_a_text_scores_the_same_alone_and_in_a_batch(network, chance):
    tokens = chance.standard_normal((9, 8))
    alone = forward(network, tokens[3:], LENGTHS[1:], CUES[1:]).logits
    assert forward(network, tokens, LENGTHS, CUES).logits[1:] == pytest.approx(alone)


def test_each_gradient_is_the_slope_of_the_loss(network, chance):
    tokens = chance.standard_normal((9, 8))
    kept = chance.integers(2, size=(2, len(network["hidden"]))) * 2.0
    wanted = np.array([[1, 0, 0, 0, 1], [0, 1, 0, 1, 0]])
    weights = np.array([[2, 2, 0, 0, 0], [1, 1, 3, 3, 3]])

    def loss(name, change):
        logits = forward(network | {name: network[name] + change}, tokens, LENGTHS, CUES, kept).logits
        logs = [head - np.logaddexp.reduce(head, axis=1, keepdims=True) for head in np.hsplit(logits, [2])]
        return -(np.hstack(logs) * wanted * weights).sum() / len(LENGTHS)

    slopes = gradients(network, tokens, LENGTHS, CUES, kept, Targets(wanted, weights, np.array([2, 3])))
    for name, array in network.items():
        step = chance.standard_normal(array.shape) * 1e-8
        measured = (loss(name, step) - loss(name, -step)) / 2
        assert (slopes[name] * step).sum() == pytest.approx(measured, rel=1e-4), name


def test_no_scored_message_is_in_the_training_text():
    def wordings(*paths):
        return {" ".join(re.findall(r"\w+", line.text.lower())) for line in lines(*paths)}

    assert not wordings(*TEXT.parent.glob("*.txt")) & wordings(*TEXT.glob("*.txt"), *MESSAGES.glob("*.txt"))
