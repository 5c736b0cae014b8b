"""Secrets in words that no rule lists: "I get into my phone with 662901"."""

import re
from collections.abc import Iterator
from itertools import islice

from memory.language.classifier.heads import scores
from memory.language.folding import Span

_SURE_OF_ACCESS, _SURE_OF_WORDS, _SURE = 0.5, 0.8, 0.93
# Each sentence costs an embedding, in the web request.
_SENTENCES = 12
_SEARCHED = 50_000
_REACH = 160
_ACCESS = re.compile(
    r"\b(?:log|sign|unlock|lock|open|get(?:s|ting)? in|access|wi-?fi|router|door|gate|alarm|safe|vault|bank"
    r"|card|atm|account|admin|root|auth|verif|pass|key|pin|combin|encrypt|cred|token|voicemail|code|secret"
    r"|secur|licen|insur|medic|social|user)",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"(?<![^\s(\"'=:/])(?=\S{0,40}(?:\d|\w[!#$%&*]+\w))"
    r"(?:\d{1,4}(?:,? (?:left|right),? (?:then )?\d\d?){2,4}|\d{1,4}(?:[ -]\d{1,4}){2,5}|\d{3,5}[ -]\d{3,5}"
    r"|[#*]?\d{4,20}[#*]?|(?=\S{0,40}[A-Za-z])[\w!#$%&*@~^+-]{6,80}+)(?![^\s.,;:)\"'?])"
)
_NAME = re.compile(
    r"\b(?:pass ?(?:word|phrase|code)|memorable \w+|se\w+ (?:answer|question)|(?:seed|recovery) phrase"
    r"|(?:log|sign) ?in(?:to)?(?=[^.!?\n]{0,50} (?:the word|and then) \S+[.!]?$))\b",
    re.IGNORECASE,
)
_LINK = re.compile(r"(?:\b(?:is|was|are|be|with|use|to|put)|[:,]) (?=\S)")
# "I use the password sunflower everywhere" has no word between the name and the value.
_NEXT_WORD = re.compile(r"(?:(?<=the password)|(?<=the passphrase)) (?=\w{5,} (?:for|on|everywhere)\b)")
_LAST_WORD = re.compile(
    r"(?:[,:]| the word| and then) (?!(?:please|thanks|though|right|sadly|again|anyway|help|\w+ly)$)"
    r"(?P<value>[\w!@#$%&*-]{4,40})$",
    re.IGNORECASE,
)
_MY_OWN = re.compile(
    r"\s*(?:(?:the )?pass\w+ (?:for|to) my|my (?:\w+ )?pass\w+(?:,| for| to)) ", re.IGNORECASE
)
_PLAIN = re.compile(
    r"\d+(?:st|nd|rd|th|s|[ap]m|-[a-z-]+)|\d{4}-\d\d-\d\d|\S+@\S+\.\w+|[\da-f]{8}-[\da-f-]{27}|1password",
    re.IGNORECASE,
)
_LABELLED = re.compile(
    r"\b(?:in|since|until|from|by|of) (?:19|20)\d\d$|(?:zip|post|postal|error|status) code (?:is )?\S+$"
)
_BREAK = re.compile(r"[.?!] (?=[A-Z])|\n")


def _codes(view: str, start: int, end: int) -> Iterator[Span]:
    for code in _CODE.finditer(view, start, end):
        if not _PLAIN.fullmatch(code[0]) and not _LABELLED.search(
            view, max(0, code.start() - 16), code.end()
        ):
            yield code.span()


def _sentences(view: str, start: int, end: int) -> Iterator[Span]:
    """Those that hold something like a code, or a secret's name."""
    names = [name.span() for name in _NAME.finditer(view, start, end)]
    for first, last in sorted([*_codes(view, start, end), *names]):
        if first >= start:
            left = max(start, first - _REACH)
            left = max([left, *(mark.end() for mark in _BREAK.finditer(view, left, first + 1))])
            stop = _BREAK.search(view, last - 1, last + _REACH)
            start = stop.start() + 1 if stop else min(len(view), last + _REACH)
            yield left, start


def _values(view: str, start: int, end: int, known: list[Span]) -> list[Span]:
    sentence = view[start:end].strip()
    if "[masked]" in sentence or " " not in sentence:
        return []
    near = [(first, last) for first, last in known if first < end and start < last]
    codes = [
        code for code in _codes(view, start, end) if not any(a < code[1] and code[0] < b for a, b in near)
    ]
    if codes:
        bar = _SURE_OF_ACCESS if _ACCESS.search(sentence) else _SURE
        return codes if scores(sentence)["secret"]["yes"] > bar else []
    name = None if near or sentence.endswith("?") else _NAME.search(view, start, end)
    link = name and (_NEXT_WORD.match(view, name.end(), end) or _LINK.search(view, name.end(), end))
    if link and scores(sentence)["secret"]["yes"] > _SURE_OF_WORDS:
        return [(link.end(), max(link.end() + 1, start + len(view[start:end].rstrip(".!\n "))))]
    return []


def _last_word(view: str, start: int, end: int) -> list[Span]:
    """The value after an aside: "my password is my street, maplegrove"."""
    sentence = view[start:end].rstrip(".!\n ")
    last = _LAST_WORD.search(sentence)
    name = _NAME.search(sentence)
    if not last or not name or name.end() > last.start():
        return []
    named = last[0].startswith(" the word") or (last[0][0] == ":" and _MY_OWN.match(sentence))
    sure = named or scores(sentence.strip())["secret"]["yes"] > _SURE_OF_ACCESS
    return [(start + last.start("value"), start + last.end("value"))] if sure else []


def guessed_secrets(view: str, known: list[Span]) -> Iterator[Span]:
    """In a long text, only the first few such sentences and those at its very end are read."""
    spans = list(islice(_sentences(view, 0, min(len(view), _SEARCHED)), _SENTENCES))
    tail = max(len(view) - 4 * _REACH, spans[-1][1] if spans else 0)
    for start, end in [*spans, *_sentences(view, tail, len(view))]:
        yield from _values(view, start, end, known)
        yield from _last_word(view, start, end)
