"""Train the models that look at words alone."""

from collections import Counter

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from memory.language.classifier.glance import WORD_WEIGHTS, text_features, word_features
from memory.language.secret_guesses import words_of
from training.extractor.examples import Example, marked_secrets

_SLIGHT = 0.02


def _fitted(rows: list[set[str]], labels: list[bool], strength: float, bias: str) -> dict[str, float]:
    """`bias` is a feature that every row has."""
    vectoriser = DictVectorizer()
    matrix = vectoriser.fit_transform(dict.fromkeys(row, 1) for row in rows)
    model = LogisticRegression(C=strength, class_weight="balanced", max_iter=500).fit(matrix, labels)
    weights = dict(zip(vectoriser.feature_names_, model.coef_[0].tolist(), strict=True))
    weights[bias] += model.intercept_[0]
    return {name: weight for name, weight in weights.items() if abs(weight) > _SLIGHT}


def _of_head(head: str, examples: list[Example]) -> dict[str, float]:
    """The odds of any label but the one that says no."""
    labelled = [example for example in examples if head in example.labels]
    rows = [text_features(example.text) for example in labelled]
    return _fitted(rows, [example.labels[head] not in ("no", "none") for example in labelled], 0.5, "^")


def _plain_words(examples: list[Example]) -> set[str]:
    """Any other word is known only by its shape, so that no made-up password is learned by heart."""
    texts = [example.text for example in examples if example.labels.get("secret") == "no"]
    for text, values in marked_secrets():
        texts.append(
            " ".join(text[a:b] for a, b in words_of(text, 0, len(text))[0] if not _among(a, b, values))
        )
    counts = Counter(word for text in texts for word in set(words_of(text.lower(), 0, len(text))[1]))
    return {word for word, count in counts.items() if count > 2 and not any(map(str.isdigit, word))}


def _among(start: int, end: int, values: list[tuple[int, int]]) -> bool:
    return any(first < end and start < last for first, last in values)


def _of_values(plain: set[str]) -> dict[str, float]:
    rows, labels = [], []
    for text, values in marked_secrets():
        spans, words, gaps = words_of(text, 0, len(text))
        rows += word_features(words, gaps, plain)
        labels += [_among(start, end, values) for start, end in spans]
    return _fitted(rows, labels, 1, "bias")


def train_word_models(examples: list[Example]) -> None:
    plain = _plain_words(examples)
    models = {head: _of_head(head, examples) for head in ("frame", "lasting", "secret")}
    models |= {"value": _of_values(plain), "plain": dict.fromkeys(sorted(plain), 1.0)}
    arrays = {}
    for model, weights in models.items():
        arrays[f"{model}_names"] = np.frombuffer("\n".join(weights).encode(), dtype=np.uint8)
        arrays[model] = np.array(list(weights.values())).round(2).astype(np.float16)
    np.savez_compressed(WORD_WEIGHTS, allow_pickle=False, **arrays)
