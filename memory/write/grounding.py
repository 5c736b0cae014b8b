"""Checking a model's candidate against the user's message, and cutting its quote down to the clause."""

import re
from functools import cached_property

from django.conf import settings
from django.utils import timezone

from memory.embedding.embedder import builtin_embedder
from memory.language.statements import own_words, statements
from memory.recall.words import terms_of
from memory.write.candidates import Grounding

MIN_SHARED_WORDS = 0.5
MIN_SIMILARITY = 0.4

_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|[。！？]|$)", re.MULTILINE)
_LOOSE = str.maketrans("’‘“”\t\r\n\xa0", "''\"\"    ")
# How models say "I" when they write about the user.
_STAND_INS = frozenset(terms_of("user users"))


class UserMessage:
    """A masked message that candidates claim to come from."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _loose(self) -> str:
        return self.text.translate(_LOOSE)

    @cached_property
    def _own_spans(self) -> list[tuple[int, int]]:
        return own_words(self.text)

    @cached_property
    def _clauses(self) -> list[tuple[str, set[str]]]:
        return _clauses_of(self.text)

    def ground(self, text: str, quote: str | None) -> tuple[Grounding, str]:
        """A quote that is in the message but says something else backs nothing."""
        if quote is not None:
            span = self._find(quote)
            if span is None:
                return Grounding.MISSING, ""
            clause = _backing(text, _clauses_of(self.text[span[0] : span[1]]))
        else:
            clause = _backing(text, self._clauses)
        if clause is None:
            return Grounding.MISSING, ""
        if any(clause.rstrip(".!?") in self.text[start:end] for start, end in self._own_spans):
            return Grounding.QUOTED, clause
        return Grounding.NOT_OWN, ""

    def _find(self, quote: str) -> tuple[int, int] | None:
        """Models tidy case, spacing and apostrophes when they quote. What is kept is the user's own bytes."""
        words = quote.translate(_LOOSE).strip().rstrip(".!").split()
        found = words and re.search(" +".join(map(re.escape, words)), self._loose, re.IGNORECASE)
        return found.span() if found else None


def _clauses_of(text: str) -> list[tuple[str, set[str]]]:
    pieces = [statement.quote for statement in statements(text, timezone.now())] + _SENTENCE.findall(text)
    return [(piece, set(terms_of(piece))) for piece in pieces if len(piece) <= settings.MAX_TEXT_CHARS]


def _backing(text: str, clauses: list[tuple[str, set[str]]]) -> str | None:
    if not clauses:
        return None
    wanted = set(terms_of(text)) - _STAND_INS
    clause, terms = max(clauses, key=lambda pair: (len(wanted & pair[1]), -len(pair[0])))
    if wanted and len(wanted & terms) / len(wanted) > MIN_SHARED_WORDS:
        return clause
    embed = builtin_embedder().embed
    return clause if embed(text) @ embed(clause) >= MIN_SIMILARITY else None
