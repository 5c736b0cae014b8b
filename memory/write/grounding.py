"""Checking a model's candidate against the user's message, and cutting its quote down to the clause."""

import re
from functools import cached_property

from django.conf import settings
from django.utils import timezone

from memory.language.change.commands import Forget, commands
from memory.language.folding import Span
from memory.language.lead_ins import OFF_THE_RECORD
from memory.language.statements import own_words, statements
from memory.write.candidates import Grounding
from memory.write.claims import Claim, backs, claim_of

# Of the clauses that share most words with a candidate, how many are looked at closely.
MAX_TRIED = 8

_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|[。！？]|$)", re.MULTILINE)
_LOOSE = str.maketrans("’‘“”\t\r\n\xa0", "''\"\"    ")


def _asks_to_forget(clause: str) -> bool:
    return any(isinstance(command, Forget) for command in commands(clause))


class UserMessage:
    """A masked message that candidates claim to come from."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def is_private(self) -> bool:
        return bool(OFF_THE_RECORD.search(self._loose))

    @cached_property
    def _loose(self) -> str:
        return self.text.translate(_LOOSE)

    @cached_property
    def _own_spans(self) -> list[Span]:
        return own_words(self.text)

    @cached_property
    def _clauses(self) -> list[tuple[Span, Claim]]:
        spans = {match.span() for match in _SENTENCE.finditer(self.text)}
        position = 0
        for statement in statements(self.text, timezone.now())[: settings.MAX_CANDIDATES]:
            if (start := self.text.find(statement.quote, position)) >= 0:
                position = start
                spans.add((start, start + len(statement.quote)))
        return [
            ((start, end), claim_of(self.text[start:end]))
            for start, end in sorted(spans)
            if end - start <= settings.MAX_TEXT_CHARS
        ]

    def ground(self, text: str, quote: str | None) -> tuple[Grounding, str]:
        """A quote is read with the clause around it: "vegetarian" can be cut from "I am not vegetarian"."""
        quoted = (0, len(self.text)) if quote is None else self.find(quote)
        if quoted is None or self.is_private:
            return Grounding.MISSING, ""
        note = claim_of(text)
        near = [
            (span, clause) for span, clause in self._clauses if span[0] < quoted[1] and quoted[0] < span[1]
        ]
        near.sort(key=lambda each: (-len(note.terms & each[1].terms), len(each[1].text)))
        backing = [
            (span[0], clause.text)
            for span, clause in near[:MAX_TRIED]
            if backs(clause, note) and not _asks_to_forget(clause.text)
        ]
        for at, clause in backing:
            stop = at + len(clause.rstrip(".!?"))
            if any(start <= at and stop <= end for start, end in self._own_spans):
                return Grounding.QUOTED, clause
        # Someone else's words are never kept as a quote.
        return Grounding.NOT_OWN if backing else Grounding.MISSING, ""

    def find(self, quote: str) -> Span | None:
        """Models tidy case, spacing and apostrophes when they quote. What is kept is the user's own bytes."""
        words = quote.translate(_LOOSE).strip().rstrip(".!").split()
        found = words and re.search(" +".join(map(re.escape, words)), self._loose, re.IGNORECASE)
        return found.span() if found else None
