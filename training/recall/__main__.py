"""Make memory/recall/topics.npz from the text in topics/, which is model-written and model-labelled.

"# name" starts a topic, "? " a request of that kind, and "- " a memory that bears on such requests.
"+name" at the end of a line adds another topic.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from memory.embedding.embedder import builtin_embedder
from memory.recall.topics import GENERAL, WEIGHTS, kernel

RIDGE = 0.2
SECOND_TOPIC = 0.8


def examples() -> Iterator[tuple[str, dict[str, float]]]:
    for path in sorted(Path(__file__).with_name("topics").glob("*.txt")):
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            text, *others = re.split(r" \+(?=[a-z])", line[2:])
            if line.startswith("#"):
                topic = text
            elif line.startswith("-") and topic == GENERAL:
                yield text, {}
            else:
                yield text, dict.fromkeys(others, SECOND_TOPIC) | {topic: 1.0}


def main() -> None:
    texts, labels = zip(*examples(), strict=True)
    names = sorted({name for label in labels for name in label})
    targets = np.array([[label.get(name, 0.0) for name in names] for label in labels])
    exact = np.array([builtin_embedder().embed(text) for text in texts])
    # One byte for each number keeps the file small. The weights are fitted to the rounded vectors.
    rounded = np.round(127 * exact / np.abs(exact).max(axis=1, keepdims=True)).astype(np.int8)
    vectors = rounded / np.linalg.norm(rounded, axis=1, keepdims=True)
    inverse = np.linalg.inv(kernel(vectors @ vectors.T) + RIDGE * np.eye(len(texts)))
    weights = inverse @ targets
    np.savez_compressed(
        WEIGHTS, names=names, examples=rounded, weights=weights.T.astype(np.float16, order="C")
    )

    left_out = targets - weights / np.diag(inverse)[:, None]
    right = targets[np.arange(len(texts)), left_out.argmax(axis=1)] > 0
    print(f"{len(texts):,} examples of {len(names)} topics; {right.mean():.0%} right when left out")


if __name__ == "__main__":
    main()
