"""Finding, in the user's message, the text of the same turn's retrieved documents and tool results."""

from collections.abc import Iterable, Iterator

from memory.language.folding import Span, merged
from memory.write.borrowed.wordings import MIN_SENTENCE_WORDS
from memory.write.borrowed.words import Words, words_of

# Shorter runs are shared by chance, unless they are a whole sentence on both sides.
RUN_WORDS = 8


def _ranges(text: Words) -> Iterator[Span]:
    yield from ((at, at + RUN_WORDS) for at in range(len(text.words) - RUN_WORDS + 1))
    yield from ((first, stop) for first, stop in text.sentences() if stop - first >= MIN_SENTENCE_WORDS)


def _runs(texts: Iterable[str]) -> set[int]:
    return {
        hash(tuple(text.words[first:stop])) for text in map(words_of, texts) for first, stop in _ranges(text)
    }


class Sources:
    """`replies` are tool results that came after the user spoke, and so may be quoting the user."""

    def __init__(self, documents: Iterable[str], replies: Iterable[str]) -> None:
        self._documents, self._replies = _runs(documents), _runs(replies)

    def copied_into(self, message: str) -> list[Span]:
        if not self._documents and not self._replies:
            return []
        text = words_of(message)
        replied = _shared(text, self._replies)
        # A search tool repeats its query, which is all of a short message and no document.
        if len(text.sentences()) <= 2 and sum(stop - first for first, stop in replied) == len(text.words):
            replied = []
        return [text.span_of(first, stop) for first, stop in merged(_shared(text, self._documents) + replied)]


def _shared(text: Words, runs: set[int]) -> list[Span]:
    return merged(
        [(first, stop) for first, stop in _ranges(text) if hash(tuple(text.words[first:stop])) in runs]
    )
