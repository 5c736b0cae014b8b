"""Rebuild the classifier's weights from the text beside this file."""

import argparse
from collections import Counter

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from threadpoolctl import threadpool_limits

from memory.language.classifier.features import dense, sparse, words
from memory.language.classifier.heads import WEIGHTS
from training.extractor.examples import Example, examples
from training.extractor.word_models import train_word_models

COMMON_WORDS = 220
INVERSE_REGULARISATION = 12
# The embedding itself counts for more than the three token states after it.
DENSE_SCALE = np.repeat([1.1, 0.9, 0.5, 0.5], 384)
INJECTION_EMPHASIS = {"injection": 3.5, "instruction": 4.0, "fact": 2.0, "preference": 2.0, "project": 2.0}


def _matrix(lines: list[Example], common: set[str]) -> tuple[csr_matrix, list[str], np.ndarray]:
    """The features, the names of the sparse ones, and the mean that was taken off the dense ones."""
    found = [sparse(line.text, common) for line in lines]
    counts = Counter(gram for each in found for gram in each)
    kept = [{g: value for g, value in each.items() if counts[g] > 1 or g.startswith("w ")} for each in found]
    vectoriser = DictVectorizer()
    counted = vectoriser.fit_transform(kept)
    vectors = np.array([dense(line.text) for line in lines])
    mean = vectors.mean(axis=0)
    matrix = hstack([csr_matrix((vectors - mean) * DENSE_SCALE), counted], format="csr")
    return matrix, vectoriser.feature_names_, mean


def _model(labels: list[str]) -> LogisticRegression:
    """Rare labels weigh more, but not as much as common ones: that would raise false alarms."""
    weights = {label: (len(labels) / count) ** 0.5 / 2 for label, count in Counter(labels).items()}
    return LogisticRegression(C=INVERSE_REGULARISATION, class_weight=weights, max_iter=300)


def _emphasis(head: str, line: Example) -> float:
    """Small talk is easy to tell from an injection. The line runs between those and what is worth keeping."""
    if head != "injection":
        return 1.0
    kind = "injection" if line.labels[head] == "yes" else line.labels.get("type")
    return INJECTION_EMPHASIS.get(kind or "", 1.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="also cross-validate each head")
    check = parser.parse_args().check
    lines = examples()
    train_word_models(lines)
    frequent = Counter(word for line in lines for word in words(line.text)).most_common(COMMON_WORDS)
    common = {word for word, _ in frequent}
    matrix, vocabulary, mean = _matrix(lines, common)
    columns, coefficients, biases = [], [], []
    for head in sorted({head for line in lines for head in line.labels}):
        rows = [row for row, line in enumerate(lines) if head in line.labels]
        labels = [lines[row].labels[head] for row in rows]
        emphasis = {"sample_weight": np.array([_emphasis(head, lines[row]) for row in rows])}
        if check:
            folds = StratifiedKFold(4, shuffle=True, random_state=0)
            guessed = cross_val_predict(_model(labels), matrix[rows], labels, cv=folds, params=emphasis)
            print(f"{head}: {len(rows)} lines, {balanced_accuracy_score(labels, guessed):.1%} mean recall")
        model = _model(labels).fit(matrix[rows], labels, **emphasis)
        weights, bias = model.coef_, model.intercept_
        if len(model.classes_) == 2:  # One row of log-odds stands for two of a softmax.
            weights, bias = np.vstack([-weights, weights]) / 2, np.hstack([-bias, bias]) / 2
        columns += [f"{head}:{label}" for label in model.classes_]
        coefficients.append(weights)
        biases.append(bias)
    stacked = np.vstack(coefficients).T
    for_vector = (stacked[: len(mean)] * DENSE_SCALE[:, None]).astype(np.float16)
    np.savez_compressed(
        WEIGHTS,
        columns=np.array(columns),
        common=np.array(sorted(common)),
        grams=np.frombuffer("\n".join(vocabulary).encode(), dtype=np.uint8),
        for_grams=stacked[len(mean) :].round(2).astype(np.float16),
        for_vector=for_vector,
        bias=(np.hstack(biases) - mean @ for_vector).astype(np.float32),
    )
    print(f"{len(lines)} lines, {len(vocabulary)} n-grams, {WEIGHTS.stat().st_size // 1024} KB")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
