"""What the heads see of a text. Training and the product both come through here."""

import re
from collections.abc import Container

import numpy as np

from memory.embedding.embedder import Vector, builtin_embedder
from memory.language.categories import everyday_category, sensitive_mentions
from memory.language.directives import is_command, is_reply_style, is_standing
from memory.language.durability import worth
from memory.language.folding import fold
from memory.language.grammar import first_person
from memory.language.people import concerns_another

_TOKEN = re.compile(r"[^\W_]+|[^\w\s.,!']")
_NAME = re.compile(r"[a-z,] [A-Z][a-z]")
_TOKENS = 80
CHARACTERS = 600
_RARE = "_"


def normal(text: str) -> str:
    return first_person(fold(text)).strip(" .!?")


def dense(text: str) -> Vector:
    """The embedding says what a text is about; its peaks and its first and last states say how it is put."""
    folded = fold(text)
    disguised = not text.isascii() and folded.isascii()
    # Plain first-person text goes in as it stands, so that storing it needs no second embedding.
    seen = normal(text) if disguised or first_person(folded) != folded else text
    states = builtin_embedder().token_states(seen)
    mean = states.mean(axis=0)
    parts = np.array([mean, states.max(axis=0) - mean, states[1] - mean, states[-1] - mean])
    units: Vector = parts / np.maximum(np.linalg.norm(parts, axis=1, keepdims=True), 1e-6)
    return units.ravel()


def cues(text: str) -> set[str]:
    """What the rules and word lists make of the text. Training decides how far each is trusted."""
    folded = normal(text)
    mentions, everyday = sensitive_mentions(folded), everyday_category(folded)
    holds = {
        "standing": is_standing(folded),
        "style": is_reply_style(folded),
        "command": is_command(folded),
        "another": concerns_another(folded, [position for _, position in mentions]),
        "name": bool(_NAME.search(text)),
    }
    return {
        everyday,
        f"worth {worth(folded, sensitive=bool(mentions), topical=everyday != 'other')}",
        *(name for name, _ in mentions),
        *(name for name, held in holds.items() if held),
    }


def _shape(token: str) -> str:
    if token.isdigit():
        return "0" * min(len(token), 7)
    return "a0" if any(map(str.isdigit, token)) else token


def words(text: str) -> list[str]:
    return [_shape(token) for token in _TOKEN.findall(normal(text))[:_TOKENS]]


def _grams(text: str, common: Container[str]) -> set[str]:
    """Words, their letters, and the sentence's frame: "i am on _" says much with no drug in it."""
    tokens = words(text)
    frame = ["^", *(token if token in common else _RARE for token in tokens), "$"]
    found = {f"w {token}" for token in tokens}
    for size in (2, 3, 4):
        found |= {"f " + " ".join(frame[at : at + size]) for at in range(len(frame) - size + 1)}
    for token in tokens:
        if not token.isascii():
            found |= {f"c {char}" for char in token}
        if token not in common:
            padded = f"<{token[:24]}>"
            found |= {f"c {padded[at : at + 3]}" for at in range(len(padded) - 2)}
    return found


def sparse(text: str, common: Container[str]) -> dict[str, float]:
    grams = _grams(text, common)
    return dict.fromkeys(grams, 1.3 / len(grams) ** 0.5) | {f"r {cue}": 0.35 for cue in cues(text)}
