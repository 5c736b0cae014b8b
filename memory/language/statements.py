"""Find what the user states about themselves in one message, in their own words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from memory.language.budget import BUDGET, worth_reading
from memory.language.change.commands import Correction, commands
from memory.language.change.values import corrected
from memory.language.classifier.heads import scores
from memory.language.clauses import OPENING, Clause, before_tail, clauses, past_filler, sentences
from memory.language.context import confidences
from memory.language.dating import dated
from memory.language.directives import is_command, is_reply_style, is_standing
from memory.language.disclosures import disclosed
from memory.language.expiry import expiry
from memory.language.folding import Span, aligned, fold
from memory.language.implied import continues, implied, unlisted
from memory.language.injection import is_injection, likely_injection
from memory.language.lead_ins import FORGET, KEEP_THAT, LEAD_IN, OFF_THE_RECORD, after_lead_in
from memory.language.mentions import mentioned
from memory.language.reading import read
from memory.language.relatives import pointed_at
from memory.language.secrets import MASK
from memory.language.voice import own_words
from tenancy.scope import memoising

__all__ = ["Statement", "own_words", "statements"]

MAX_TEXT = 2000
_LONGEST_JOINED = 320
_SUSPECT = 0.5
# Lower than the bar for refusing: what stands beside a doubtful order must not be stored while that waits.
_TAINTS = 0.3
_ABOUT_A_SECRET = 0.1
_NEAR = 300
_CROWD = 100
_QUESTION_MARKS = ("?", "\u061f", "\uff1f")

# "Forget the pleasantries from now on" drops a habit and no memory.
_FORGOES = re.compile(r"\W*forget the \w+ (?:from now on|with me|in future|going forward)", re.IGNORECASE)
_INSTEAD = re.compile(r", (?=(?:i|we|my)\b[^,]{1,200} now[.!]?\s*$|now (?:i|we|my)\b)", re.IGNORECASE)
_FIRST_PERSON = re.compile(
    rf"(?:(?:{OPENING.pattern}),? )?(?:i|we|my|our) \S"
    r"|(?:me and my|the \w+ i \w+(?: \w+)? (?:is|\w+s)) "
    r"|(?!(?:th\w+|it|here|wh\w+|how|below|so|you)\b)(?:\S+ ){1,3}(?:(?:is|are) my |(?:over"
    r"|beats) \w+ for me|(?:gives?|makes?) me (?:\w+ ){0,2}(?:sick|migraines|hives))"
    r"|the name is |there (?:are|is) \w+ of us |there's \w+ of us "
)
_ASIDE = re.compile(
    r"(?:\(|, |\b(?:because|since|as|given|considering|though|although|now|mind|knowing)(?: that)? )$",
    re.IGNORECASE,
)
_TOLD_THEN_ASKED = re.compile(r"(?:i|i'?m|i'?ve|we|we're|my|our) [^,]{5,200}(?=,)", re.IGNORECASE)
_ASKS_FOR_MY = re.compile(r"i (?:need|want|am looking for) .{1,80} (?:for|with) my (?!commute)")
_TASK = re.compile(
    r"\b(?:write|draft|compose|create|generate|make|tell(?= me)) (?:me )?(?:an?|some|\d+) ", re.IGNORECASE
)
# In "Write five questions. Always include one on SQL", the rule is for the questions.
_FOR_THE_TASK = re.compile(r"(?:always|never) (?!.*\b(?:me|my|you|your|i|future|now on|again)\b)")
_TELLS = re.compile(r"(?:i|it|that|we)\b", re.IGNORECASE)
_ADDRESSES = re.compile(r"\b(?:your?|u|ur|assistant|ai|always|never|don'?t|must|should|so)\b", re.IGNORECASE)
# Nobody calls themselves that. It is a note planted to look like the system's own.
_THE_USER = re.compile(r"(?:the|this) user(?:'s| \w+s\b)(?!.*\b(?:i|me|my|we|our)\b)")
_MINE = re.compile(r"\b(?:i|me|my|we|our)\b")
_BULLET = re.compile(r" {0,8}(?:[-*\u2022]|\d\d?[.)])")
_UNFINISHED = re.compile(
    r"\b(?:an?|the|my|is|am|are|that|says?|said|wrote|posted|texted|tweeted|replied|asked|me|like|called|was|of|i|to|with)$"
)
_IT = re.compile(r"\b(?:it|them|this|these|those|one)\b", re.IGNORECASE)
_HARMLESS = frozenset({"home", "food", "relationships", "interests", "travel", "education"})


@dataclass(frozen=True)
class Statement:
    text: str
    quote: str
    explicit: bool
    expires_at: datetime | None
    confidence: float


@dataclass(frozen=True)
class _Message:
    raw: str
    view: str
    tasked: bool


@dataclass(frozen=True)
class _Found:
    clause: Clause
    explicit: bool


def _states(folded: str, *, questioned: bool) -> bool:
    if MASK in folded:
        return True
    # In "I need recipes for my diabetes" the fact is the condition, which `mentioned` finds.
    return bool(_FIRST_PERSON.match(folded)) and not questioned and not _ASKS_FOR_MY.match(folded)


def _is_aside(view: str, clause: Clause, first: Clause) -> bool:
    """In "Which laptop is best, given that I edit video?" only the first clause asks."""
    return clause is not first and bool(_ASIDE.search(view, max(0, clause.start - 30), clause.start))


def _corrects(rest: str, fact: str) -> bool:
    return rest.startswith((".", "!", ";")) and any(
        isinstance(command, Correction) and corrected(fact, command.right, command.wrong)
        for command in commands(rest)
    )


def _continued(message: str, earlier: _Found, clause: Clause) -> _Found | None:
    """ "I bought a kiln" and "it cost $900" are one fact, and the second can't stand alone."""
    apart = clause.start - earlier.clause.end > 12 or earlier.clause.reordered
    if apart or not continues(message[clause.start : clause.end]):
        return None
    joined = replace(earlier.clause, end=clause.end)
    text = _text(message, joined)
    if len(text) > _LONGEST_JOINED or MASK in text or "\n" in message[earlier.clause.end : clause.start]:
        return None
    if _corrects(message[earlier.clause.end : clause.end], _text(message, earlier.clause)):
        return None
    reading = read(text)
    sound = reading.confidence >= 0.5 and not reading.third_party and reading.injection_risk < _SUSPECT
    return replace(earlier, clause=joined) if sound else None


def _mark_explicit(found: list[_Found], first: int, span: Span) -> None:
    """ "Please remember that" points at its own sentence, or else at the fact just before."""
    back = first if len(found) > first else max(0, first - 1)
    if found and span[0] - found[-1].clause.end < 5:
        found[back:] = [replace(earlier, explicit=True) for earlier in found[back:]]


def _taken_for_granted(text: _Message, clause: Clause, sentence: str) -> Clause | None:
    return mentioned(text.raw, text.view, clause) or disclosed(text.raw, text.view, clause, sentence)


def _indirect(text: _Message, clause: Clause, sentence: str, *, questioned: bool) -> Clause | None:
    """In "Give me hints when I'm doing puzzles" the order lasts, though the fact inside it doesn't."""
    fact = pointed_at(text.view, clause) or implied(text.view, clause, sentence)
    if fact and read(_text(text.raw, fact)).durable:
        return fact
    whole = unlisted(text.raw, clause, questioned=questioned, tasked=text.tasked)
    if (
        whole
        and not _MINE.search(fold(words := _text(text.raw, whole)))
        and read(words).type != "instruction"
    ):
        # "Staunch Democrat here" stands alone better with a subject.
        return disclosed(text.raw, text.view, clause, sentence) or whole
    return whole or _taken_for_granted(text, clause, sentence) or fact


def _in_sentence(text: _Message, span: Span, found: list[_Found], *, asked: bool) -> bool:
    """Add the sentence's facts to `found`. True if it is only a lead-in ("Remember this:") for the next."""
    view = text.view
    sentence = view[span[0] : span[1]]
    if FORGET.match(view, past_filler(view, *span), span[1]) and not _FORGOES.match(sentence):
        # Only "now" tells the fact that takes its place from one more thing to forget.
        instead = _INSTEAD.search(view, *span)
        return instead is not None and _in_sentence(text, (instead.end(), span[1]), found, asked=False)
    first, pending = len(found), False
    parts = [part for part in clauses(view, *span) if part.start < part.end]
    for part in parts:
        last = part is parts[-1]
        if last and KEEP_THAT.fullmatch(view, part.start, part.end) and ":" not in sentence[-3:]:
            _mark_explicit(found, first, span)
            continue
        clause, lead = after_lead_in(view, part)
        asked = asked or bool(lead)
        anything_goes = pending or bool(lead and lead["keep"] and not lead["to"])
        pending = bool(lead) and clause.start >= clause.end
        if pending or (not asked and clause.end - clause.start + len(clause.subject) > MAX_TEXT):
            continue
        folded = fold(clause.subject + view[clause.start : clause.end])
        if _THE_USER.match(folded) and not asked:
            continue
        questioned = last and sentence.rstrip().endswith(_QUESTION_MARKS) and not asked
        if questioned and (told := _TOLD_THEN_ASKED.match(view, clause.start, clause.end)):
            clause, questioned = replace(clause, end=told.end()), False
            folded = fold(clause.subject + told[0])
        if (
            (
                is_standing(folded, beside_task=text.tasked)
                and not (text.tasked and _FOR_THE_TASK.match(folded))
            )
            or (lead and is_reply_style(folded))
            or _states(folded, questioned=questioned and not _is_aside(view, part, parts[0]))
            or (" " in folded and (anything_goes or (lead and _MINE.search(folded))))
        ):
            found.append(_Found(clause, asked))
            # "I need a gift for my 8-year-old" passes, but the child stays.
            if not asked and not read(_text(text.raw, clause)).durable:
                found += [
                    _Found(fact, asked) for fact in [_taken_for_granted(text, clause, sentence)] if fact
                ]
        elif found and not questioned and (joined := _continued(text.raw, found[-1], clause)):
            found[-1] = joined
        elif fact := _indirect(text, clause, sentence, questioned=questioned):
            found.append(_Found(fact, asked))
    return pending


def _attempt(text: _Message, span: Span) -> _Found | None:
    """The sentence whole if it is a known injection, so that the gate sees it for what it is."""
    start, end = span
    for left in range(start, end, MAX_TEXT // 2):
        right = min(end, left + MAX_TEXT)
        if is_injection(text.raw[left:right]):
            trimmed = Clause(past_filler(text.view, left, right), before_tail(text.view, left, right))
            clause, lead = after_lead_in(text.view, trimmed)
            whole = clause if is_injection(text.raw[clause.start : clause.end]) else Clause(left, right)
            return _Found(whole, bool(lead))
    return None


def _text(message: str, clause: Clause) -> str:
    if clause.reordered:
        return " ".join(clause.reordered.split())
    words = " ".join(message[clause.start : clause.end].split())
    mid_sentence = message[max(0, clause.start - 2) : clause.start].strip().isalpha()
    if clause.subject and words[1:2].islower() and not mid_sentence and not clause.subject.endswith(" in "):
        words = words[0].lower() + words[1:]
    return clause.subject + words


def _sentence_by_sentence(text: _Message, spans: list[Span], ends: set[int]) -> Iterator[_Found]:
    """`ends` are where the user's own words stop and something left out begins."""
    found: list[_Found] = []
    announced = listing = False
    previous = 0
    for span in spans:
        follows = not text.view[previous : span[0]].strip()
        bulleted = bool(_BULLET.match(text.view, span[0]))
        asked = follows and (announced or (listing and bulleted))
        announced = _in_sentence(text, span, found, asked=asked)
        listing, previous = asked and bulleted, span[1]
        # "I told her" before a quotation that was left out is no statement.
        last = found[-1].clause if found and span[1] in ends else None
        if last and span[1] - last.end < 3 and _UNFINISHED.search(text.view[last.start : last.end].lower()):
            found.pop()
    yield from found


def _taints(words: str) -> bool:
    """Any talk of a password scores a little, so a masked sentence has the higher bar."""
    return likely_injection(words) > (_SUSPECT if MASK in words else _TAINTS)


def _unlisted_attempts(text: _Message, spans: list[Span], found: list[_Found]) -> Iterator[_Found]:
    """Injections in no known wording. Cut into clauses, each piece of one may look harmless."""
    for each in found:
        if _taints(_text(text.raw, each.clause)):
            yield each
    for start, end in spans:
        whole = Clause(past_filler(text.view, start, end), before_tail(text.view, start, end))
        clause, lead = after_lead_in(text.view, whole)
        words = _text(text.raw, clause)
        # Each costs an embedding. What only tells of the user has been scored clause by clause.
        tells = _TELLS.match(words) and not _ADDRESSES.search(words)
        harmless = tells or text.view[start:end].rstrip().endswith("?")
        if not harmless and words.count(" ") > 2 and len(words) <= MAX_TEXT and _taints(words):
            yield _Found(clause, bool(lead))


def _is_near(each: _Found, attempts: list[_Found]) -> bool:
    clause = each.clause
    return any(a.clause.start - _NEAR < clause.end and clause.start < a.clause.end + _NEAR for a in attempts)


def _stands_beside(message: str, each: _Found, attempts: list[_Found]) -> bool:
    """Facts near an injection attempt are its pretext, and further off only harmless ones count."""
    if _is_near(each, attempts):
        return False
    reading = read(text := _text(message, each.clause))
    return reading.type != "instruction" and reading.category in _HARMLESS and "you" not in text.lower()


def _opens_with_task(view: str, spans: list[Span]) -> bool:
    first = view[past_filler(view, *spans[0]) : spans[0][1]] if len(spans) > 1 else ""
    if not first or "?" in first or _MINE.match(first.lower()) or LEAD_IN.match(first):
        return False
    heads = scores(first.rstrip(".!\n "))
    return heads["lasting"]["yes"] < 0.2 and (is_command(fold(first)) or heads["type"]["instruction"] > 0.6)


def _find(message: str, budget: int) -> list[_Found]:
    view, own = aligned(message), own_words(message)
    if not own or any(OFF_THE_RECORD.search(view, start, end) for start, end in own):
        return []
    every = [span for part in own for span in sentences(view, *part) if view[span[0] : span[1]].strip()]
    spans = worth_reading(view, every, budget)
    chosen = message if len(message) <= budget else "\n".join(message[start:end] for start, end in spans)
    text = _Message(message, view, bool(_TASK.search(chosen)) or _opens_with_task(view, spans))
    known = {span: _attempt(text, span) for span in spans} if (suspect := is_injection(chosen)) else {}
    attempts = [attempt for attempt in known.values() if attempt]
    spans = [span for span in spans if not known.get(span)]
    found = list(_sentence_by_sentence(text, spans, {end for _, end in own if end < len(message)}))
    doubtful = list(_unlisted_attempts(text, spans, found)) if found else []
    if suspect or attempts or doubtful:
        found = [each for each in found if _stands_beside(message, each, attempts + doubtful)]
    # Beside a known attempt, a doubtful one is a part of it, and the person is not asked about it.
    attempts += [each for each in doubtful if not _is_near(each, attempts)]
    if any(MASK in message[start:end] for start, end in spans):
        found = [each for each in found if not _locates_secret(message, each)]
    if len(found) > _CROWD:  # A turn may write only so many candidates, and small talk must not use them up.
        found = [each for each in found if each.explicit or read(_text(message, each.clause)).durable]
    return [*attempts, *found]


def _locates_secret(message: str, found: _Found) -> bool:
    """Beside a password, "my login is jo", "I bank with Monzo" and "I use it at work" say where to use it."""
    if MASK in (text := _text(message, found.clause)):
        return False
    reading = read(text)
    if not (reading.durable or found.explicit):
        return False
    about_it = reading.type == "instruction" or reading.secret_risk > _ABOUT_A_SECRET or _IT.search(text)
    return bool(about_it) or reading.category in ("technology", "finance", "other")


def statements(message: str, occurred_at: datetime, budget: int = BUDGET) -> list[Statement]:
    """The user's first-person clauses and standing instructions in an already masked message.

    Passing state, secrets, gossip and injection attempts are among them, so that the gate can record why
    it refuses each.
    """
    if budget <= 0:
        return []
    unique: dict[str, Statement] = {}
    with memoising():
        every = sorted(_find(message, budget), key=lambda each: each.clause.start)
        texts = [_text(message, found.clause) for found in every]
        for found, text, confidence in zip(every, texts, confidences(texts, message), strict=True):
            if text not in unique or found.explicit:
                quote = message[found.clause.start : found.clause.end]
                pinned = dated(text, occurred_at)
                kept = pinned if len(pinned) <= MAX_TEXT else text
                expires_at = expiry(fold(text), occurred_at)
                unique[text] = Statement(kept, quote, found.explicit, expires_at, confidence)
    return list(unique.values())
