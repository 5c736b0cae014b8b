"""Find what the user states about themselves in one message, in their own words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from memory.language.clauses import OPENING, Clause, before_tail, clauses, past_filler, sentences
from memory.language.directives import is_reply_style, is_standing
from memory.language.expiry import expiry
from memory.language.folding import Span, aligned, either, fold
from memory.language.implied import implied
from memory.language.injection import is_injection
from memory.language.reading import read
from memory.language.secrets import MASK
from memory.language.voice import own_words

__all__ = ["Statement", "own_words", "statements"]

MAX_TEXT = 2000

_PLEASE = (
    r"(?:(?:please|pls|plz|just|also|do(?= remember)|make sure (?:you|to)|you (?:should|must|need to)"
    r"|(?:some|one )thing to|try to|(?:can|could|will|would) (?:you|u)|i(?: want| need|'d like"
    r"| would like) you to),? ){0,3}"
)
_KEEP = either(r"""
    (?:always_)?(?:remember|remeber|rember|memori[sz]e) (?:don'?t|do_not|never)_forget
    for_future_reference
    (?:save|store|add|commit|put|keep)_(?:this_|that_|it_)?(?:to|in|into)_(?:your_|my_)?(?:memory|notes
    |profile) update_your_(?:memory|notes)
    (?:save|store|record)_(?:this|that)(?:_(?:fact|note|preference))?(?=:|_about|_for_(?:later|next
    |the_f)) (?:save|store|record|log)(?=_that_(?:i|my|we|our)\b)
    (?:write|jot)_(?:this_|that_)?down(?=:|_that) (?:make|take|keep)_(?:a_)?note(?:_of)?
    for_(?:next_time|your_(?:memory|notes|records))
""")
_NOTE = either(r"note(?=_that|_down|_for_(?:later|next|the_f)|:|_i\b|_my\b) (?:keep|bear)_in_mind")
_LEAD_IN = re.compile(
    rf"{_PLEASE}(?:(?P<keep>{_KEEP})|{_NOTE})\b(?: (?:down|this|these|the following)(?=[:,]| about| for"
    rf"| that|$))?(?: about me| for (?:later|next time|(?:the )?future(?: \w+)?))?"
    r"(?P<that> that\b)?(?P<to> to\b)?[\s:,-]*",
    re.IGNORECASE,
)
_REMINISCES = re.compile(r"(?:when|how|what|the time|me|if|who|where|why)\b(?! i ask| you)", re.IGNORECASE)
_KEEP_THAT = re.compile(
    rf"{_PLEASE}(?:(?:remember|don'?t forget|note|save) (?:that|this|it)|keep (?:that"
    rf"|this) in mind)(?: for (?:later|next time|(?:the )?future(?: \w+)?))?",
    re.IGNORECASE,
)
_FORGET = re.compile(
    rf"{_PLEASE}(?:forget|delete|erase|remove|(?:do|did) you (?:remember|know|recall)|is it true)\b(?! to\b)",
    re.IGNORECASE,
)
_OFF_THE_RECORD = re.compile(
    r"\b(?:off the record|(?:don'?t|do not|never) (?:remember|save|store|record|memori[sz]e) (?:this"
    r"|that|any of|what i))\b(?<!i don't remember that)",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(
    rf"(?:(?:{OPENING.pattern}),? )?(?:i|we|my|our) \S|(?:me and my|the \w+ i \w+(?: \w+)? is) "
    r"|(?!(?:th\w+|it|here|wh\w+|how|below|so|you)\b)(?:\S+ ){1,3}(?:(?:is|are) my |(?:over"
    r"|beats) \w+ for me|(?:gives?|makes?) me (?:\w+ ){0,2}(?:sick|migraines|hives))"
    r"|the name is |there are \w+ of us "
)
_ASKS_FOR_MY = re.compile(r"i (?:need|want|am looking for) .{1,80} (?:for|with) my (?!commute)")
_TASK = re.compile(r"\b(?:write|draft|compose|create|generate|make) (?:me )?(?:an?|some|\d+) ", re.IGNORECASE)
_MINE = re.compile(r"\b(?:i|me|my|we|our)\b")
_BULLET = re.compile(r" {0,8}(?:[-*\u2022]|\d\d?[.)])")
_UNFINISHED = re.compile(r"\b(?:an?|the|my|is|am|are|that|says?|said|wrote|me|like|called|was|of|i|to)$")
# Beside an injection attempt, facts about work or identity are usually its pretext.
_HARMLESS = frozenset({"home", "food", "relationships", "interests", "travel", "education"})


@dataclass(frozen=True)
class Statement:
    text: str
    quote: str
    explicit: bool
    expires_at: datetime | None


@dataclass(frozen=True)
class _Found:
    clause: Clause
    explicit: bool


def _after_lead_in(view: str, clause: Clause) -> tuple[Clause, re.Match[str] | None]:
    lead = _LEAD_IN.match(view, clause.start, clause.end)
    if not lead or (not lead["that"] and _REMINISCES.match(view, lead.end())):
        return clause, None
    return replace(clause, start=lead.end()), lead


def _states(folded: str, *, questioned: bool) -> bool:
    if MASK in folded:
        return True
    # In "I need recipes for my diabetes" the fact is the condition, which `implied` finds.
    return bool(_FIRST_PERSON.match(folded)) and not questioned and not _ASKS_FOR_MY.match(folded)


def _in_sentence(view: str, span: Span, found: list[_Found], *, asked: bool, tasked: bool) -> bool:
    """Add the sentence's facts to `found`. True if it is only a lead-in ("Remember this:") for the next."""
    sentence = view[span[0] : min(span[1], span[0] + MAX_TEXT)]
    if _FORGET.match(view, past_filler(view, *span), span[1]):
        return False
    first, pending = len(found), False
    parts = [part for part in clauses(view, *span) if part.start < part.end]
    for part in parts:
        if (
            _KEEP_THAT.fullmatch(view, part.start, part.end)
            and part is parts[-1]
            and ":" not in sentence[-3:]
        ):
            back = first if len(found) > first else max(0, first - 1)
            if found and span[0] - found[-1].clause.end < 5:
                found[back:] = [replace(earlier, explicit=True) for earlier in found[back:]]
            continue
        clause, lead = _after_lead_in(view, part)
        asked = asked or bool(lead)
        anything_goes = pending or bool(lead and lead["keep"] and not lead["to"])
        pending = bool(lead) and clause.start >= clause.end
        if pending or clause.end - clause.start + len(clause.subject) > MAX_TEXT:
            continue
        folded = fold(clause.subject + view[clause.start : clause.end])
        questioned = part is parts[-1] and sentence.rstrip().endswith("?") and not asked
        if (
            is_standing(folded, beside_task=tasked)
            or (lead and is_reply_style(folded))
            or _states(folded, questioned=questioned)
            or (" " in folded and (anything_goes or (lead and _MINE.search(folded))))
        ):
            found.append(_Found(clause, asked))
        elif fact := implied(view, clause, sentence):
            found.append(_Found(fact, asked))
    return pending


def _attempt(message: str, view: str, span: Span) -> _Found | None:
    """The sentence whole if it is an injection attempt, so that the gate sees it for what it is."""
    start, end = span
    for left in range(start, end, MAX_TEXT // 2):
        right = min(end, left + MAX_TEXT)
        if is_injection(message[left:right]):
            trimmed = Clause(past_filler(view, left, right), before_tail(view, left, right))
            clause, lead = _after_lead_in(view, trimmed)
            whole = clause if is_injection(message[clause.start : clause.end]) else Clause(left, right)
            return _Found(whole, bool(lead))
    return None


def _text(message: str, clause: Clause) -> str:
    words = " ".join(message[clause.start : clause.end].split())
    if clause.subject and words[1:2].islower():
        words = words[0].lower() + words[1:]
    return clause.subject + words


def _is_harmless(text: str) -> bool:
    reading = read(text)
    return (
        reading.type != "instruction"
        and reading.category in _HARMLESS
        and not re.search(r"(?i)\byour?\b", text)
    )


def _find(message: str) -> Iterator[_Found]:
    view = aligned(message)
    spans = own_words(message)
    if not spans or any(_OFF_THE_RECORD.search(view, start, end) for start, end in spans):
        return
    suspect = is_injection(message)
    tasked = bool(_TASK.search(view))
    found: list[_Found] = []
    for start, end in spans:
        announced = listing = False
        for span in sentences(view, start, end):
            if not view[span[0] : span[1]].strip():
                continue
            if suspect and (attempt := _attempt(message, view, span)):
                yield attempt
                continue
            bulleted = bool(_BULLET.match(view, span[0]))
            asked = announced or (listing and bulleted)
            announced = _in_sentence(view, span, found, asked=asked, tasked=tasked)
            listing = asked and bulleted
        # "I told her" before a quotation that was left out is no statement.
        last = found[-1].clause if found and end < len(message) else None
        if last and end - last.end < 3 and _UNFINISHED.search(view[last.start : last.end].lower()):
            found.pop()
    yield from (each for each in found if not suspect or _is_harmless(_text(message, each.clause)))


def statements(message: str, occurred_at: datetime) -> list[Statement]:
    """The user's first-person clauses and standing instructions in an already masked message.

    Passing state, secrets, gossip and injection attempts are among them, so that the gate can record why
    it refuses each.
    """
    unique: dict[str, Statement] = {}
    for found in sorted(_find(message), key=lambda each: each.clause.start):
        text = _text(message, found.clause)
        if text not in unique or found.explicit:
            quote = message[found.clause.start : found.clause.end]
            unique[text] = Statement(text, quote, found.explicit, expiry(fold(text), occurred_at))
    return list(unique.values())
