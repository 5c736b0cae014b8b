"""The marks that a deletion leaves, and checking a new candidate against them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from uuid import UUID

from django.db.models import Max
from django.utils import timezone

from accounts.models import Profile
from memory.lifecycle.erasure import erased_at
from memory.lifecycle.gists import clauses_of, gist_of, without_name, words_of
from memory.lifecycle.quotes import without_gists
from memory.models import ForgottenPrint, Source, Tombstone
from memory.write.candidates import Candidate, Grounding
from memory.write.fingerprints import fingerprint


def leave_tombstone(subject_id: UUID, marks: Iterable[bytes], *, at: datetime | None = None) -> Tombstone:
    return leave_tombstones({subject_id: marks}, at=at)[0]


def leave_tombstones(marks: Mapping[UUID, Iterable[bytes]], *, at: datetime | None = None) -> list[Tombstone]:
    at = at or timezone.now()
    tombstones = Tombstone.objects.bulk_create(Tombstone(subject_id=key, created_at=at) for key in marks)
    ForgottenPrint.objects.bulk_create(
        ForgottenPrint(tombstone=tombstone, fingerprint=mark)
        for tombstone in tombstones
        for mark in marks[tombstone.subject_id]
    )
    return tombstones


def _gist_mark(profile: Profile, gist: str) -> bytes:
    # No canonical text holds a NUL, so these marks never meet those of wordings.
    return profile.fingerprint(f"gist\0{gist}".encode())


def marks_of_text(profile: Profile, text: str, *, by_model: bool = False) -> set[bytes]:
    """Whole clauses and never single words, which whoever has the key could find with a dictionary."""
    wordings = {text, without_name(text)} if by_model else {text}
    gists = {gist_of(part) for wording in wordings for part in (wording, *clauses_of(wording))}
    return {fingerprint(profile, text), *(_gist_mark(profile, gist) for gist in gists if gist)}


def marks_of_quote(profile: Profile, quote: str) -> set[bytes]:
    """Not by clause: the quote's other clauses may back memories that stay."""
    gist = gist_of(quote)
    return {fingerprint(profile, quote), _gist_mark(profile, gist)} if gist else set()


def mark_of_conversation(profile: Profile, conversation_id: str, scope: str | None) -> bytes:
    return profile.fingerprint(f"conversation\0{conversation_id}\0{scope or ''}".encode())


def _conversation_marks(profile: Profile, conversation_id: str | None, scope: str | None) -> set[bytes]:
    if conversation_id is None:
        return set()
    return {mark_of_conversation(profile, conversation_id, where) for where in {None, scope}}


def conversation_deleted_at(profile: Profile, conversation_id: str, scope: str | None) -> datetime | None:
    prints = ForgottenPrint.objects.filter(
        fingerprint__in=_conversation_marks(profile, conversation_id, scope)
    )
    at: datetime | None = prints.aggregate(at=Max("tombstone__created_at"))["at"]
    return at


def screen(profile: Profile, candidate: Candidate) -> tuple[Candidate, datetime | None]:
    """The candidate with no forgotten clause in its quote, and when it was last forgotten, if it was."""
    if candidate.grounding == Grounding.DIRECT:
        return candidate, None
    provenance = candidate.provenance
    # A model words a fact anew each time, but quotes the same clause.
    own = marks_of_quote(profile, candidate.quote) | marks_of_text(
        profile, candidate.text, by_model=candidate.source != Source.USER_EXPLICIT
    )
    quoted = {_gist_mark(profile, gist): gist for gist in map(gist_of, clauses_of(candidate.quote))}
    places = _conversation_marks(profile, provenance.conversation_id, candidate.scope)
    prints = ForgottenPrint.objects.filter(fingerprint__in={*own, *quoted, *places})
    found = {
        bytes(mark): at
        for mark, at in prints.values_list("fingerprint").annotate(Max("tombstone__created_at"))
    }

    times = [found[mark] for mark in own & found.keys()]
    said_at = min(provenance.occurred_at, provenance.received_at)
    times += [at for at in (erased_at(profile.id), *map(found.get, places)) if at and said_at <= at]
    if not times and (beside := quoted.keys() & found.keys()):
        candidate = replace(
            candidate, quote=without_gists(candidate.quote, {quoted[mark] for mark in beside})
        )
        if set(words_of(candidate.quote)).isdisjoint(words_of(candidate.text)):
            # It was the forgotten clause that backed it.
            times = [found[mark] for mark in beside]
    return candidate, max(times, default=None)
