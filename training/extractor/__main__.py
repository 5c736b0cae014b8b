"""Rebuild the classifier's weights from the text beside this file."""

import argparse
from collections import Counter
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from memory.embedding.embedder import Vector
from memory.language.classifier.features import CUE, dense, sparse, states_of, words
from memory.language.classifier.heads import LINEAR_SHARE, WEIGHTS
from memory.language.classifier.network import VIEWS, Network, forward
from training.extractor.examples import Example, examples
from training.extractor.networks import Targets, starts_of, trained
from training.extractor.word_models import train_word_models

COMMON_WORDS = 220
INVERSE_REGULARISATION = 12
# The embedding itself counts for more than the three token states after it.
DENSE_SCALE = np.repeat([1.1, 0.9, 0.5, 0.5], 384).astype(np.float32)
INJECTION_EMPHASIS = {"injection": 3.5, "instruction": 4.0, "fact": 2.0, "preference": 2.0, "project": 2.0}
SMOOTHING = 0.02
# Lines that stand together in a file are often near copies, so they go into one fold.
FOLDS, NEIGHBOURS = 3, 12

Rows = NDArray[np.int64]


class Features(NamedTuple):
    states: list[tuple[Vector, ...]]
    matrix: csr_matrix
    """The dense features, less their `mean`, and then the sparse ones in the order of `grams`."""
    mean: Vector
    grams: list[str]
    cues: Vector

    def view(self, layers: tuple[int, ...], rows: Rows) -> list[Vector]:
        return [np.hstack([self.states[row][layer] for layer in layers]) for row in rows]


def _features(lines: list[Example], common: set[str]) -> Features:
    found = [sparse(line.text, common) for line in lines]
    counts = Counter(gram for each in found for gram in each)
    kept = [{g: value for g, value in each.items() if counts[g] > 1 or g.startswith("w ")} for each in found]
    vectoriser = DictVectorizer(dtype=np.float32)
    counted, grams = vectoriser.fit_transform(kept), vectoriser.feature_names_
    states = [states_of(line.text) for line in lines]
    vectors = np.array([dense(each[-1]) for each in states])
    mean = vectors.mean(axis=0)
    matrix = hstack([csr_matrix((vectors - mean) * DENSE_SCALE), counted], format="csr")
    cues = counted[:, [at for at, gram in enumerate(grams) if gram.startswith(CUE)]].sign().toarray()
    return Features(states, matrix, mean, grams, cues)


def _emphasis(head: str, line: Example) -> float:
    """Small talk is easy to tell from an injection. The line runs between those and what is worth keeping."""
    if head != "injection":
        return 1.0
    kind = "injection" if line.labels[head] == "yes" else line.labels.get("type")
    return INJECTION_EMPHASIS.get(kind or "", 1.0)


def _targets(lines: list[Example], heads: dict[str, list[str]]) -> Targets:
    """Rare labels weigh more, but not as much as common ones: that would raise false alarms."""
    wanted, weights = [], []
    for head, labels in heads.items():
        given = [line.labels.get(head) for line in lines]
        counts = Counter(filter(None, given))
        exact = np.array([[label == each for label in labels] for each in given])
        wanted.append(exact * (1 - SMOOTHING) + SMOOTHING / len(labels))
        weights += len(labels) * [
            [
                (counts.total() / counts[each]) ** 0.5 / 2 * _emphasis(head, line) if each else 0.0
                for each, line in zip(given, lines, strict=True)
            ]
        ]
    sizes = np.array([len(labels) for labels in heads.values()])
    return Targets(np.hstack(wanted, dtype=np.float32), np.array(weights, dtype=np.float32).T, sizes)


def _linear(matrix: csr_matrix, targets: Targets) -> tuple[Vector, Vector]:
    """One logistic regression for each head: their weights and their biases, side by side."""
    coefficients, biases = [], []
    for start, size in zip(starts_of(targets.sizes), targets.sizes, strict=True):
        rows = np.flatnonzero(targets.weights[:, start])
        labels = targets.wanted[rows, start : start + size].argmax(axis=1)
        model = LogisticRegression(C=INVERSE_REGULARISATION, max_iter=300)
        model.fit(matrix[rows], labels, sample_weight=targets.weights[rows, start])
        weights, bias = model.coef_, model.intercept_
        if size == 2:  # One row of log-odds stands for two of a softmax.
            weights, bias = np.vstack([-weights, weights]) / 2, np.hstack([-bias, bias]) / 2
        # A fold may lack a rare label, which then has no chance.
        coefficients.append(np.zeros((size, matrix.shape[1]), dtype=np.float32))
        biases.append(np.full(size, -10, dtype=np.float32))
        coefficients[-1][model.classes_], biases[-1][model.classes_] = weights, bias
    return np.vstack(coefficients).T, np.hstack(biases)


def _networks(features: Features, targets: Targets, rows: Rows) -> list[Network]:
    return [
        trained(features.view(layers, rows), features.cues[rows], targets.of(rows), seed)
        for seed, layers in enumerate(VIEWS)
    ]


def _cross_validate(lines: list[Example], features: Features, targets: Targets, heads: list[str]) -> None:
    places = {origin: at for at, origin in enumerate(dict.fromkeys(line.origin for line in lines))}
    folds = np.array([crc32(b"%d" % (places[line.origin] // NEIGHBOURS)) % FOLDS for line in lines])
    linear, networks = np.zeros_like(targets.wanted), np.zeros_like(targets.wanted)
    for fold in range(FOLDS):
        taught, tested = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        weights, bias = _linear(features.matrix[taught], targets.of(taught))
        linear[tested] = features.matrix[tested] @ weights + bias
        for layers, network in zip(VIEWS, _networks(features, targets, taught), strict=True):
            states = features.view(layers, tested)
            tokens, lengths = np.vstack(states, dtype=np.float32), np.array([len(each) for each in states])
            networks[tested] += forward(network, tokens, lengths, features.cues[tested]).logits / len(VIEWS)
    both = LINEAR_SHARE * linear + (1 - LINEAR_SHARE) * networks
    print("Weighted share of errors: linear, networks, both")
    for head, start, size in zip(heads, starts_of(targets.sizes), targets.sizes, strict=True):
        right = targets.wanted[:, start : start + size].argmax(axis=1)
        wrong = [each[:, start : start + size].argmax(axis=1) != right for each in (linear, networks, both)]
        print(f"{head}:", *(f"{np.average(each, weights=targets.weights[:, start]):.1%}" for each in wrong))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="cross-validate each head, and save nothing")
    check = parser.parse_args().check
    lines = examples()
    frequent = Counter(word for line in lines for word in words(line.text)).most_common(COMMON_WORDS)
    common = {word for word, _ in frequent}
    columns = sorted({each for line in lines for each in line.labels.items()})
    heads = {head: [label for of, label in columns if of == head] for head, _ in columns}
    features, targets = _features(lines, common), _targets(lines, heads)
    if check:
        _cross_validate(lines, features, targets, list(heads))
        return
    train_word_models(lines)
    weights, bias = _linear(features.matrix, targets)
    for_vector = (weights[: len(features.mean)] * DENSE_SCALE[:, None]).astype(np.float16)
    networks = _networks(features, targets, np.arange(len(lines)))
    np.savez_compressed(
        WEIGHTS,
        allow_pickle=False,
        columns=np.array([":".join(column) for column in columns]),
        common=np.array(sorted(common)),
        grams=np.frombuffer("\n".join(features.grams).encode(), dtype=np.uint8),
        for_grams=weights[len(features.mean) :].round(2).astype(np.float16),
        for_vector=for_vector,
        bias=(bias - features.mean @ for_vector).astype(np.float32),
        **{
            f"{number}.{name}": array.astype(np.float16)
            for number, network in enumerate(networks)
            for name, array in network.items()
        },
    )
    print(f"{len(lines)} lines, {len(features.grams)} n-grams, {WEIGHTS.stat().st_size // 1024} KB")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
