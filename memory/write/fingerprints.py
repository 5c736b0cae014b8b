"""Recognising a wording again without keeping it."""

import re
import unicodedata

from accounts.models import Profile

_CONTRACTIONS = [
    (re.compile(pattern), spelled_out)
    for pattern, spelled_out in (
        (r"\bcan'?t\b|\bcannot\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"\b(do|does|did|is|are|was|have|has)n'?t\b", r"\1 not"),
        (r"\bi'?m\b", "i am"),
        (r"\bi'?ve\b", "i have"),
        (r"'re\b", " are"),
        (r"'ll\b", " will"),
    )
]
# Only these, and only around a word: other signs tell C from C++, B from B- and one address from another.
_AROUND_WORDS = ".,;:!?…\"'“”‘«»()[]。、¡¿–—"
_ARTICLE = re.compile(r"\b(?:a|an|the) (?=\w)")


def canonical(text: str) -> str:
    """The same for wordings that differ only in case, spacing, punctuation, articles or contractions."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    text = "".join(char for char in text if unicodedata.category(char) != "Cf")
    # Before folding case, so that "vitamin A tablets" keeps its A.
    text = _ARTICLE.sub("", " ".join(text.split())).casefold()
    for pattern, spelled_out in _CONTRACTIONS:
        text = pattern.sub(spelled_out, text)
    return " ".join(filter(None, (word.strip(_AROUND_WORDS) for word in text.split())))


def fingerprint(profile: Profile, text: str) -> bytes:
    return profile.fingerprint(canonical(text).encode())
