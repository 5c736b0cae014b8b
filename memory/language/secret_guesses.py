"""Secrets that nothing names: "I get into my phone with 662901". The classifier reads the sentence."""

import re
from collections.abc import Iterator
from itertools import islice

from memory.language.classifier.heads import scores
from memory.language.folding import Span

_SURE_OF_ACCESS, _SURE = 0.55, 0.93
_ACCESS = re.compile(
    r"\b(?:log|sign|unlock|lock|open|get(?:s|ting)? in|access|wi-?fi|router|door|gate|alarm|safe|vault"
    r"|bank|card|atm|account|admin|root|auth|verif|pass|key|pin|combin|encrypt|cred|token|voicemail)",
    re.IGNORECASE,
)
# Each sentence costs an embedding, in the web request.
_SENTENCES = 12
_REACH = 160
_CODE = re.compile(
    r"(?<![^\s(\"'=:/])(?=[^\s]{0,40}(?:\d|\w[!#$%&*]+\w))"
    r"(?:\d{2,4}(?:[ -]\d{1,4}){2,5}|\d{3} \d{3}|[#*]?\d{4,12}[#*]?"
    r"|(?=\S{0,40}[A-Za-z])[\w!#$%&*@~^+-]{6,40}+)"
    r"(?![^\s.,;:)\"'?])"
)
_PLAIN = re.compile(
    r"\d+(?:st|nd|rd|th|s|[ap]m|-[a-z-]+)|\d{4}-\d\d-\d\d|\S+@\S+\.\w+|[\da-f-]{32,40}", re.IGNORECASE
)
_YEAR = re.compile(
    r"\b(?:in|since|until|from|by|of) (?:19|20)\d\d$|(?:zip|post|postal|error|status) code (?:is )?\S+$"
)
_BREAK = re.compile(r"[.?!] (?=[A-Z])|\n")


def _codes(view: str, start: int, end: int) -> Iterator[Span]:
    for code in _CODE.finditer(view, start, end):
        if not _PLAIN.fullmatch(code[0]) and not _YEAR.search(view, max(0, code.start() - 16), code.end()):
            yield code.span()


def _sentences(view: str, start: int, end: int) -> Iterator[Span]:
    """Those that hold something like a code."""
    while code := next(_codes(view, start, end), None):
        left = max(start, code[0] - _REACH)
        left = max([left, *(mark.end() for mark in _BREAK.finditer(view, left, code[0] + 1))])
        stop = _BREAK.search(view, code[1] - 1, code[1] + _REACH)
        start = stop.start() + 1 if stop else min(len(view), code[1] + _REACH)
        start = max(start, code[1])
        yield left, start


def guessed_secrets(view: str, known: list[Span]) -> Iterator[Span]:
    """In a long text, only the first few such sentences and a few near its end are read."""
    spans = list(islice(_sentences(view, 0, min(len(view), 50_000)), _SENTENCES))
    tail = max(len(view) - _SENTENCES * _REACH, spans[-1][1] if spans else 0)
    for start, end in [*spans, *_sentences(view, tail, len(view))]:
        sentence = view[start:end].strip()
        if "[masked]" in sentence or " " not in sentence or any(a < end and start < b for a, b in known):
            continue
        if scores(sentence)["secret"]["yes"] > (_SURE_OF_ACCESS if _ACCESS.search(sentence) else _SURE):
            yield from _codes(view, start, end)
