"""Finding an organisation's blocked terms in a text."""

import re
from functools import lru_cache

from memory.language.folding import plain

# These scripts put no space between words, so each character counts as one.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
# Trailing signs tell C++ and C# from C.
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:[+#]+(?!\w))?")


def words_of(text: str) -> tuple[str, ...]:
    """Without case, accents, look-alike letters or punctuation."""
    # Case goes first: a Cyrillic capital and its small letter can look like different Latin ones.
    return tuple(_WORD.findall(plain(text.casefold())))


@lru_cache(maxsize=128)
def _by_first_word(terms: frozenset[str]) -> dict[str, list[tuple[str, ...]]]:
    index: dict[str, list[tuple[str, ...]]] = {}
    for words in filter(None, map(words_of, terms)):
        index.setdefault(words[0], []).append(words)
    return index


def holds_term(text: str, terms: frozenset[str]) -> bool:
    """Whether the text has all of some term's words, whole and in a row."""
    if not terms:
        return False
    index, words = _by_first_word(terms), words_of(text)
    return any(
        words[at : at + len(term)] == term for at, word in enumerate(words) for term in index.get(word, ())
    )
