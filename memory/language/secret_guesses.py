"""Secrets in words that no rule lists: "I get into my phone with 662901", "it's admin and then seahorse".

One model says whether a sentence gives a secret away, and another which of its words are the value.
"""

import re
from collections.abc import Iterator
from functools import cache, partial
from heapq import nlargest

from memory.language.classifier.glance import glance, value_odds
from memory.language.classifier.heads import likeliest, log_odds, scores
from memory.language.folding import Span

# Bars for the sum of two log-odds: that the sentence gives a secret away, and that the word is its value.
_AMID_TALK_OF_ACCESS, _ELSEWHERE = 1.0, 2.5
_DOUBTFUL, _LIKELY = -2.2, -0.4
_NO_VALUE, _LIKELY_VALUE, _FURTHER_VALUE = -3.0, -0.4, 2.0
# Each sentence costs an embedding, in the web request.
_SENTENCES = 16
_WORTH_A_LOOK = -4.0
_LONGEST = 300
# A card's expiry, a link, a file or a closing tag. A password in a link is found by its shape.
_DATE_OR_PLACE = re.compile(
    r"\b[01]\d/\d\d(?:\d\d)?\b|\bhttps?://\S+|(?<![\w.-])(?:[\w.-]++[/\\]++){2,}[\w-]+\.[a-z]{1,4}\b|</\w+>"
)
_ACCESS = re.compile(
    r"\b(?:log|sign|(?![bc]lock)\w*lock|ssh|open|get(?:s|ting)? (?:you )?(?:in|on)|access|wi-?fi|network"
    r"|router|door|gate|pin(?!ned|k|e|t|g)"
    r"|alarm|safe|vault|bank(?! with)|card|atm|account|admin|root|sudo|auth|verif|pass|pw|key|combin"
    r"|encrypt|cred|token|voicemail|code(?!name| editor)|secret|secur|licen|insur|medicare|social|user ?name"
    r"|recovery|backup|seed|wallet|ledger|memorable|2fa|details|it'?s \w+ and then"
    r"|(?<!favourite )(?<!favorite )(?<!lucky )word\b)",
    re.IGNORECASE,
)
# A name or a taste may look like a password too. Where nothing speaks of access, it is taken at its word.
_NAMES = re.compile(
    r"\b(?:name|nickname|codename|called|named|favou?rite|lucky|hobby|like|love|prefer)\b(?: \S+){1,4}\W*$",
    re.IGNORECASE,
)
_CODE = re.compile(r"\d(?:[ -]?\d){3}|[a-z]\d|\d[a-z]{3}|\w[!#$%&*@]\w", re.IGNORECASE)
_SENTENCE = re.compile(rf"\S[^\n]{{0,{_LONGEST}}}?(?:[.?!](?= [A-Z])|(?=\n)|\Z)|\S[^\n]{{0,{_LONGEST}}}")
_WORD = re.compile(r"[^\s\"'`(),;:=/.?](?:[^\s\"`(),;:=/]*[^\s\"'`(),;:=/.?])?")
_NEVER_A_VALUE = re.compile(
    r"\d+(?:st|nd|rd|th|[ap]m)|\S+@\S+\.\w+|\W+|1password|\d{4}-\d\d-\d\d|\d+(?:\.\d+)+|[\da-f]{8}-[\da-f-]{27}"
    r"|[a-z_.]+\[|cv[vc]2?|exp",
    re.IGNORECASE,
)
# Tables and logs are full of codes. One that nothing names is a secret only as somebody's.
_SOMEBODYS = re.compile(r"\b(?:i|me|my|mine|we|our|you|your)\b", re.IGNORECASE)


def words_of(view: str, start: int, end: int) -> tuple[list[Span], list[str], list[str]]:
    """Where the words stand, the words, and what lies between them."""
    spans = [word.span() for word in _WORD.finditer(view, start, end)]
    edges = [start, *(edge for span in spans for edge in span), end]
    gaps = [view[left:right] for left, right in zip(edges[::2], edges[1::2], strict=True)]
    return spans, [view[left:right] for left, right in spans], gaps


def _holds_unnamed_code(sentence: str) -> bool:
    return bool(_CODE.search(sentence) and _SOMEBODYS.search(sentence) and not _NAMES.search(sentence))


def _suspects(view: str) -> list[Span]:
    """One short paragraph also counts whole, since one sentence may name what another holds."""
    spans = {sentence.span() for sentence in _SENTENCE.finditer(view)}
    if len(view) <= _LONGEST and "\n\n" not in view.strip():
        spans.add((0, len(view)))
    odds = cache(partial(glance, "secret"))
    hinted = {
        span: odds(view[slice(*span)])
        for span in sorted(spans)
        if _ACCESS.search(view, *span) or _holds_unnamed_code(view[slice(*span)])
    }
    likely = [span for span in hinted if hinted[span] > _WORTH_A_LOOK]
    return nlargest(_SENTENCES, likely, key=hinted.__getitem__)


def _values(view: str, start: int, end: int, known: list[Span]) -> list[Span]:
    sentence = view[start:end].strip().rstrip(".!")
    if "[masked]" in sentence or " " not in sentence:
        return []
    near = [(first, last) for first, last in known if first < end and start < last]
    settled = [*near, *(each.span() for each in _DATE_OR_PLACE.finditer(view, start, end))]
    spans, words, gaps = words_of(view, start, end)
    odds = {
        span: each
        for span, word, each in zip(spans, words, value_odds(words, gaps), strict=True)
        if not _NEVER_A_VALUE.fullmatch(word) and not any(a < span[1] and span[0] < b for a, b in settled)
    }
    if max(odds.values(), default=_NO_VALUE) <= _NO_VALUE:
        return []
    heads = scores(sentence)
    sure = log_odds(heads["secret"]["yes"])
    if sure < _DOUBTFUL or likeliest(heads["language"]) == "foreign":
        return []
    # However sure the sentence, only its likeliest word goes on that alone.
    floor = _FURTHER_VALUE if near else min(_LIKELY_VALUE, max(odds.values()))
    bar = _AMID_TALK_OF_ACCESS if _ACCESS.search(sentence) else _ELSEWHERE
    likely = [span for span, each in odds.items() if each >= floor and sure + each > bar]
    # Any rare word looks like a password, so one of letters alone needs a sentence that leaves less doubt.
    return likely if sure > _LIKELY else [span for span in likely if not view[slice(*span)].isalpha()]


def guessed_secrets(view: str, known: list[Span]) -> Iterator[Span]:
    for start, end in _suspects(view):
        previous = None
        for first, last in _values(view, start, end, known):
            # The words of one phrase go under one mask.
            yield (previous if previous == first - 1 and view[previous] == " " else first), last
            previous = last
