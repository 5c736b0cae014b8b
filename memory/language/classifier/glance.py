"""Models that look at words alone. They need no embedding, so they can be run over a whole message."""

import re
from collections.abc import Container, Iterable, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

WORD_WEIGHTS = Path(__file__).with_name("word_weights.npz")

_TOKEN = re.compile(r"[\w']+|\?")
_DIGITS = re.compile(r"\d+")
_RUNS = ((re.compile(r"[a-z]+"), "a"), (re.compile(r"[A-Z]+"), "A"), (re.compile(r"\d{4,}"), "00"))
_GLANCED = 400
_NAMES_A_SECRET = re.compile(r"pass|pw|pin|code|key|secret|answer|log|word|phrase|token|unlock|number")


@cache
def _weights(model: str) -> dict[str, float]:
    with np.load(WORD_WEIGHTS, allow_pickle=False) as saved:
        return dict(
            zip(saved[f"{model}_names"].tobytes().decode().split("\n"), saved[model].tolist(), strict=True)
        )


def _log_odds(model: str, features: Iterable[str]) -> float:
    weights = _weights(model)
    return sum(weights.get(feature, 0.0) for feature in features)


def text_features(text: str) -> set[str]:
    tokens = ["^", *_TOKEN.findall(_DIGITS.sub("0", text[:_GLANCED].lower()))]
    return {*tokens, *map(" ".join, pairwise(tokens))}


def glance(head: str, text: str) -> float:
    """A rough stand-in for the head "frame", "lasting" or "secret", good for ranking."""
    return _log_odds(head, text_features(text))


def _shape(word: str) -> str:
    for run, mark in _RUNS:
        word = run.sub(mark, word)
    return re.sub(r"\d", "0", word)[:6]


def word_features(words: Sequence[str], gaps: Sequence[str], plain: Container[str]) -> list[set[str]]:
    """For each word of a sentence. `gaps` are the marks before each word, and after the last."""
    seen = [
        "^",
        "^",
        "^",
        *(word.lower() if word.lower() in plain else f"<{_shape(word)}>" for word in words),
        "$",
        "$",
    ]
    found, named = [], False
    for at, word in enumerate(words):
        far, second, before, own, after, later = seen[at : at + 6]
        kind = "plain" if word.lower() in plain else "rare"
        mixed = any(map(str.isdigit, word)), any(map(str.isalpha, word))
        found.append({
            "bias", f"-3 {far}", f"-2 {second}", f"-1 {before}", f"0 {own}", f"1 {after}", f"2 {later}",
            f"-2-1 {second} {before}", f"12 {after} {later}", f"-1 {before} {kind}", f"1 {after} {kind}",
            f"shape {_shape(word)}", f"{kind} {mixed} {min(len(word) // 2, 6)}", f"{kind} {mixed} {named}",
            f"before {gaps[at].strip()} {kind}", f"after {gaps[at + 1].strip()} {kind}",
        })  # fmt: skip
        named = named or bool(_NAMES_A_SECRET.search(word.lower()))
    return found


def value_odds(words: Sequence[str], gaps: Sequence[str]) -> list[float]:
    """The log-odds that each word is the value, in a sentence that gives a secret away."""
    features = word_features(words, gaps, _weights("plain"))
    return [_log_odds("value", each) for each in features]
