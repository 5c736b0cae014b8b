"""Taking a forgotten fact out of the quotes that go on backing something else."""

import re
from collections.abc import Callable, Collection
from uuid import UUID

from django.db.models import Q, QuerySet

from memory.lifecycle.gists import clauses_of, gist_of, pieces_of, telling_word, words_of
from memory.lifecycle.retention.preserve import preserve_held
from memory.models import Evidence, Memory, Proposal

GAP = "[…]"
_WORD = re.compile(r"\w+(?:['’]\w+)?")
_GAPS = re.compile(r"\[…\](?:[\s,;-]*\[…\])+")


def without_clauses(quote: str, unwanted: Callable[[str], bool]) -> str:
    pieces = pieces_of(quote)
    pieces[::2] = [GAP if clause and unwanted(clause) else clause for clause in pieces[::2]]
    return _GAPS.sub(GAP, "".join(pieces))


def without_gists(quote: str, gists: set[str]) -> str:
    return without_clauses(quote, lambda clause: gist_of(clause) in gists)


def without_words(quote: str, gone: set[str], kept: set[str]) -> str:
    """A clause goes whole unless it also backs what is kept. Then only the words go."""

    def only_backs_the_forgotten(clause: str) -> bool:
        words = set(words_of(clause))
        return bool(words & gone) and not words & kept

    quote = without_clauses(quote, only_backs_the_forgotten)
    return _GAPS.sub(GAP, _WORD.sub(lambda word: GAP if _is_among(word[0], gone) else word[0], quote))


def _is_among(word: str, words: set[str]) -> bool:
    return not words.isdisjoint(words_of(word))


def _parts(text: str) -> set[str]:
    """Also by halves, so that "Lisbon-based" in one text meets "Lisbon" in another."""
    return {*words_of(text), *(part for word in _WORD.findall(text) for part in words_of(word))}


def redact_survivors(texts: Collection[str], own: QuerySet[Evidence], organisation_id: UUID) -> None:
    """`texts` are the wordings of what is being forgotten, and `own` is its evidence."""
    said = list(own.values_list("turn_id", "quote"))
    turns = {turn_id for turn_id, _ in said if turn_id is not None}
    stated = {word for text in texts for word in _parts(text)}
    clauses = {clause for text in texts for clause in clauses_of(text)}
    gists = {gist_of(clause) for clause in clauses} - {""}

    nearby = Q(turn_id__in=turns)
    if telling := set(filter(None, map(telling_word, clauses))):
        nearby |= Q(quote__iregex="|".join(map(re.escape, telling)))
    surviving = Evidence.objects.filter(memory__forgotten_at=None).exclude(id__in=own.values("id"))
    others = surviving.exclude(quote="").filter(nearby)
    for evidence_id, turn_id, quote, *backed in others.values_list(
        "id", "turn_id", "quote", "memory__text", "proposal__text"
    ):
        survivor = next(filter(None, backed))
        shorter = without_gists(quote, gists - {gist_of(clause) for clause in clauses_of(survivor)})
        overlapping = [
            theirs for turn, theirs in said if turn == turn_id and theirs and _overlap(theirs, quote)
        ]
        if overlapping:
            kept = _parts(survivor)
            shorter = without_words(shorter, stated.union(*map(_parts, overlapping)) - kept, kept)
        if shorter != quote:
            preserve_held(Memory.objects.filter(evidence=evidence_id), organisation_id)
            preserve_held(Proposal.stored.filter(evidence=evidence_id), organisation_id)
            Evidence.objects.filter(id=evidence_id).update(quote=shorter)


def _overlap(one: str, other: str) -> bool:
    """Whether two quotes from one turn share a stretch of it, though either may have gaps already."""
    return any(
        words_of(stretch) and stretch.strip(" ,.!?") in second
        for first, second in ((one, other), (other, one))
        for clause in clauses_of(first)
        for stretch in clause.split(GAP)
    )
