"""A turn's candidates by a language model. It only suggests: each is grounded, then judged like any other."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from django.conf import settings

from memory.language.expiry import expiry
from memory.language.folding import fold
from memory.language.statements import own_words
from memory.models import Source, Turn
from memory.write.candidates import Candidate, Provenance
from memory.write.extract import provenance_of
from memory.write.grounding import UserMessage
from memory.write.llm.prompt import Note, ask


def model_candidates(
    turn: Turn, built_in: list[Candidate], *, may_send: Callable[[], bool]
) -> list[Candidate] | None:
    """None if `may_send`, which is asked before each call, says no.

    The built-in candidates stand for "remember that…", which no model may claim, and for unsent text.
    """
    provenance = provenance_of(turn, f"llm:{settings.LLM_MODEL}"[:64])
    candidates = [candidate for candidate in built_in if candidate.explicit]
    stated = [candidate.quote.rstrip(".!") for candidate in candidates]
    sent: list[str] = []
    for message, passage in _passages(turn):
        if len(sent) == settings.LLM_CALLS_PER_TURN:
            return candidates + [
                each
                for each in built_in
                if not each.explicit and not any(each.quote in text for text in sent)
            ]
        if not may_send():
            return None
        sent.append(passage)
        for note in ask(passage)[: settings.MAX_CANDIDATES + 1]:
            candidate = _candidate(note, message, turn, provenance)
            if candidate.quote.rstrip(".!") not in stated:
                candidates.append(candidate)
    return candidates


def _candidate(note: Note, message: UserMessage, turn: Turn, provenance: Provenance) -> Candidate:
    grounding, quote = message.ground(note.text[: settings.MAX_TEXT_CHARS], note.quote)
    candidate = Candidate(
        note.text,
        Source.EXTRACTED,
        grounding,
        provenance,
        quote=quote,
        type=note.type,
        confidence=note.confidence,
        scope=turn.scope,
    )
    return replace(candidate, expires_at=expiry(fold(quote), turn.occurred_at)) if quote else candidate


def _passages(turn: Turn) -> Iterator[tuple[UserMessage, str]]:
    """The user's own words, cut at the ends of sentences into pieces that fit a small model."""
    size = settings.LLM_CHARS_PER_CALL
    for text in turn.user_messages or ():
        message = UserMessage(text)
        if message.is_private:
            continue
        own = "\n".join(text[start:end].strip() for start, end in own_words(text))
        while own:
            ends = [own.rfind(mark, 0, size) + 1 for mark in ("\n", ". ", "? ", "! ", "。")]
            cut = size if len(own) <= size else max(ends) or own.rfind(" ", 0, size) + 1 or size
            passage, own = own[:cut].strip(), own[cut:]
            if any(map(str.isalnum, passage)):
                yield message, passage
