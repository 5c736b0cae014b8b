"""Finding our own context in a message, by what was served."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import F, Func

from accounts.models import Profile
from memory.language.folding import Span, either, merged
from memory.models import Trace
from memory.recall.render import HEADING, line_of
from memory.write.borrowed.wordings import MIN_SENTENCE_WORDS, Sighting, sightings
from memory.write.borrowed.words import Words, words_of

_HEADING = words_of(HEADING).words
_LIST = re.compile(r":?(?:[ \t\r]*+\n[ \t]*+- [^\n]*+)++")
_NEXT_ITEM = re.compile(r"[.!]?\r?\n- [^\n]*+")
# What follows a note that is in conflict with another, for any day.
_DATE_NOTE = line_of("x", date.min).removeprefix(line_of("x")).split()
_DATED = re.compile(r"\W{0,4}?" + re.sub(r"\d", r"\\d", r"\s+".join(map(re.escape, _DATE_NOTE))))
# Scripts without spaces have nothing between words.
_SAME_SENTENCE = re.compile(r",? {1,3}|['’-]|")
_FIRST_PERSON = frozenset({"i", "my", "we", "our"})
# Words with which a person leads into a fact, and which no list of notes puts before one.
_LEADS_IN = re.compile(
    either("""
    that and but so because since as although though if when while yes yeah no nope well actually again
    still now also anyway btw said say think know remember note sure true
    """)
)
_REMOVES = re.compile(either("forget delete remove erase"))
_STARTS_ANEW = re.compile(
    either("""
    i my we our what where how why which who can could would should do does is are any please hi hello hey
    thanks tell give suggest recommend help write show find user question
    """)
)


class Echoes(NamedTuple):
    spans: list[Span]
    # For each note, the memories that it can have come from.
    notes: set[frozenset[UUID]]


def echoes_in(profile: Profile, message: str, *, received_at: datetime) -> Echoes:
    """The stretches of a message that repeat what the current owner's memory gave out before it came."""
    text = words_of(message)
    size = len(_HEADING)
    headings = [
        Sighting(at, at + size, frozenset())
        for at, word in enumerate(text.words)
        if word == _HEADING[0] and text.words[at : at + size] == _HEADING
    ]
    # Most of an imported history is older than anything that was served.
    seen = (
        sightings(profile, text.words) if Trace.objects.filter(created_at__lte=received_at).exists() else []
    )
    served = _served({subject for each in seen for subject in each.subjects}, received_at)
    given_out = [each._replace(subjects=ids) for each in seen if (ids := each.subjects & served)]
    # One note alone can be the person repeating it. The heading, or notes in a row, can't.
    runs = [
        run
        for run in _runs(headings + given_out)
        if len(run) > 1 or not run[0].subjects or not _woven_in(text, run[0].first, run[0].stop)
    ]
    spans = [_with_date(message, text.span_of(run[0].first, run[-1].stop)) for run in runs]
    # The list under a whole heading goes too, though a line of it was cut short or is someone else's.
    position = 0
    for heading in headings:
        start, end = text.span_of(heading.first, heading.stop)
        if start >= position and (lines := _LIST.match(message, end)):
            position = lines.end()
            spans.append((start, position))
    # A client that cuts the context to size leaves the start of a last note, which has no fingerprint.
    if runs and len(last := runs[-1]) > 1 and "\n- " in text.gap_before(last[-1].first):
        cut_short = _NEXT_ITEM.match(message, text.span_of(last[-1].first, last[-1].stop)[1])
        spans += [cut_short.span()] if cut_short else []
    return Echoes(merged(spans), {each.subjects for run in runs for each in run if each.subjects})


def _served(subjects: set[UUID], before: datetime) -> set[UUID]:
    if not subjects:
        return set()
    traces = Trace.objects.filter(created_at__lte=before, served__overlap=list(subjects))
    return set(
        traces.annotate(one=Func(F("served"), function="unnest")).values_list("one", flat=True).distinct()
    )


def _runs(found: list[Sighting]) -> Iterator[list[Sighting]]:
    """Sightings with no other word between them. One that lies inside another adds nothing."""
    run: list[Sighting] = []
    for each in sorted(found, key=lambda each: (each.first, -each.stop)):
        if run and each.stop <= run[-1].stop:
            continue
        if run and each.first > run[-1].stop:
            yield run
            run = []
        run.append(each)
    if run:
        yield run


def _with_date(message: str, span: Span) -> Span:
    dated = _DATED.match(message, span[1])
    return (span[0], dated.end()) if dated else span


def _woven_in(text: Words, first: int, stop: int) -> bool:
    """Whether the words are part of a longer sentence, which only the person can have written."""
    if _DATED.match(text.text, text.spans[stop - 1][1]):
        return False
    return (first > 0 and _led_into(text, first, stop)) or (stop < len(text.words) and _goes_on(text, stop))


def _led_into(text: Words, first: int, stop: int) -> bool:
    before, gap = text.words[first - 1], text.gap_before(first)
    if _REMOVES.fullmatch(before) and "\n" not in gap:
        return True
    # A note such as "Python" or "likes tea" is no sentence, and turns up inside the person's own.
    fragment = text.words[first] not in _FIRST_PERSON and (
        stop - first < MIN_SENTENCE_WORDS or not text.text[text.spans[first][0]].isupper()
    )
    return bool(_SAME_SENTENCE.fullmatch(gap) and (fragment or _LEADS_IN.fullmatch(before)))


def _goes_on(text: Words, stop: int) -> bool:
    gap = text.gap_before(stop)
    if not _SAME_SENTENCE.fullmatch(gap):
        return False
    return not gap or (
        text.text[text.spans[stop][0]].islower() and not _STARTS_ANEW.fullmatch(text.words[stop])
    )
