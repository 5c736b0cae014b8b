"""Putting another model's similarities on the built-in one's scale, so that one set of thresholds serves.

Some models give unrelated texts 0.0 and others 0.7. Two points fix the scale: the mean similarity of these
questions to their own answers, and to the other answers.
"""

from collections.abc import Sequence

import numpy as np

from memory.embedding.embedder import Vector, builtin_embedder

PAIRS = {
    "Where do I live?": "I live in a flat in Lisbon",
    "What is my dog called?": "My dog's name is Pepper",
    "Suggest a vegetarian dinner": "I don't eat meat",
    "Which programming language do I use?": "I write most of my code in Python",
    "What do I do for work?": "I work as a nurse",
    "Recommend some music": "I love jazz",
    "When is my birthday?": "I was born on 3 March",
    "Plan my marathon training": "I run four times a week",
    "How old is my daughter?": "My daughter has just turned six",
    "Book a seat on the flight": "I prefer the aisle on planes",
    "Can I take antibiotics?": "I'm allergic to penicillin",
    "How should I invest my savings?": "I put money into index funds",
}
# Below this, a model hardly tells the answers apart, and scaling it up would only scale up noise.
MIN_SPREAD = 0.03


def scale_of(questions: Sequence[Vector], answers: Sequence[Vector]) -> tuple[float, float]:
    """The gain and the offset, from a model's vectors of PAIRS."""
    embed = builtin_embedder().embed
    wanted_low, wanted_high = _levels([*map(embed, PAIRS)], [*map(embed, PAIRS.values())])
    low, high = _levels(questions, answers)
    gain = (wanted_high - wanted_low) / (high - low) if high - low >= MIN_SPREAD else 1.0
    return gain, wanted_low - gain * low


def _levels(questions: Sequence[Vector], answers: Sequence[Vector]) -> tuple[float, float]:
    similarities = np.array(questions) @ np.array(answers).T
    own = np.eye(len(similarities), dtype=bool)
    return float(similarities[~own].mean()), float(similarities[own].mean())
