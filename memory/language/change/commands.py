"""Find "Forget that I…" and "actually, it's…" where the user says them in their own voice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from memory.language.clauses import past_filler, sentences
from memory.language.folding import aligned, either
from memory.language.secrets import MASK
from memory.language.voice import own_words

MAX_SENTENCE = 400
MAX_COMMANDS = 10

_ASKING = either("""
    please pls just also now and (?:can|could|will|would)_(?:you|u) you_(?:can|should|may)
    i(?:_want|_need|'d_like|_would_like)_you_to
""")
_TOLD = r"(?:i|i've|i have) (?:just |ever )?(?:said|told you|mentioned)"
_MEMORY = r"(?:the|that|this|your|any|all(?: the| your)?) (?:memory|memories|fact)"
_FORGET = re.compile(
    rf"(?:{_ASKING},? ){{0,3}}(?:"
    rf"(?:forget|stop remembering|(?:don'?t|do not) remember|unlearn)(?: about)?(?: {_MEMORY})?"
    rf"|(?:delete|erase|remove|clear)(?: {_MEMORY}|(?= (?:what|everything|anything) (?:{_TOLD}|you know))"
    rf"| from (?:your )?memory|(?= .* from (?:your )?memory\W*$)))"
    rf"(?:[ :]+(?P<rest>.*))?",
    re.IGNORECASE,
)
_TOPIC = re.compile(
    rf"(?:(?P<all>everything|anything|all)(?: that)?(?: {_TOLD}| you (?:know|remember))?"
    rf"|(?:what|that) (?:{_TOLD}|you know)|the (?:part|bit|thing))?"
    rf" ?(?:about|regarding|of|on) (?P<topic>.+)",
    re.IGNORECASE,
)
_STATED = re.compile(
    rf"(?:(?:the fact )?that )?(?:{_TOLD} (?:that )?)?(?P<fact>(?:i|i'\w+|im|we|we'\w+) .+)"
    r"|(?:the fact )?that (?P<other>\S+ \S+ .+)",
    re.IGNORECASE,
)
_LAST = re.compile(rf"that|this|(?:what|that) {_TOLD}(?: that)?|{_TOLD} (?:that|anything)", re.IGNORECASE)
_MINE = re.compile(r"(?:my|our|(?:where|what|who|how \w+|when) (?:i|my|we))\b", re.IGNORECASE)
_REST_OF_IT = re.compile(
    r"(?: from (?:your )?memory|,? (?:please|thanks|ok|okay)\b|,? (?:any ?more|for good)\b|[,:] | [-—] |—"
    r"|,? (?:and|but|because|since) (?:i|it|that|now|then|just|remember|tell|give|show|help)\b).*",
    re.IGNORECASE,
)
# These set a fact aside for one answer.
_FOR_NOW = re.compile(
    r"\bfor (?:now|today|tonight|a (?:moment|second|minute|sec|bit)|the moment|this \w+)\b"
    r"|\b(?:this|for) once\b",
    re.IGNORECASE,
)
_VALUE = r"[\w'+#@:/.-]+(?: (?!not\b)[\w'+#@:/.-]+){0,3}?"
_CORRECTION = re.compile(
    r"\W*(?:(?:oh|no|sorry|oops|wait|well|hmm|um)\b[, ]+){0,3}(?:"
    r"(?:actually|correction|sorry|oops|no|wait|my mistake|my bad)[,:]? "
    r"(?:it'?s|it is|it was|make that|that'?s)"
    r"(?: actually| spelled| spelt)?|(?:it'?s|it is) actually|(?:actually,? )?i meant(?: to say)?) "
    rf"(?:not (?P<first>{_VALUE})(?:,| but|, it'?s) )?(?:(?:in|on|at) )?(?P<right>{_VALUE})"
    rf"(?:,? (?:not|instead of|rather than) (?:(?:in|on|at) )?(?P<wrong>{_VALUE}))?"
    r"(?:,? (?:sorry|actually))?[.!\s]*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Forget:
    """`target` is a statement if `stated`, else a topic. An empty one points at what was said last."""

    target: str
    stated: bool = False
    # "Everything about my sister" has no end that we could be sure of.
    sweeping: bool = False
    # The sentence before it, in the same turn.
    follows: str = ""


@dataclass(frozen=True, slots=True)
class Correction:
    right: str
    wrong: str | None
    quote: str
    follows: str = ""


def _forget(sentence: str) -> Forget | None:
    command = _FORGET.fullmatch(sentence)
    if not command or _FOR_NOW.search(sentence):
        return None
    rest = _REST_OF_IT.sub("", command["rest"] or "").strip()
    if _LAST.fullmatch(rest) or (not rest and re.search(_MEMORY, sentence)):
        return Forget("")
    if topic := _TOPIC.fullmatch(rest):
        return Forget(topic["topic"], sweeping=bool(topic["all"]))
    if stated := _STATED.fullmatch(rest):
        return Forget(stated["fact"] or stated["other"], stated=True)
    # "Forget about my diet, what's the best cake?" is a figure of speech as often as a request.
    return Forget(rest, sweeping=" about " in sentence.lower()) if _MINE.match(rest) else None


def _in_sentence(view: str, message: str, start: int, end: int) -> Forget | Correction | None:
    if end - start > MAX_SENTENCE or MASK in message[start:end]:
        return None
    if found := _CORRECTION.fullmatch(view, start, end):
        right, first, wrong = (
            message[slice(*found.span(name))].rstrip(".") for name in ("right", "first", "wrong")
        )
        return Correction(right, wrong or first or None, message[start:end].strip())
    start = past_filler(view, start, end)
    said = message[start:end].replace("’", "'").strip()
    return _forget(said.rstrip(".!?; "))


def commands(message: str, follows: str = "") -> Iterator[Forget | Correction]:
    """`follows` is what the user said just before, if the turn holds several of their messages."""
    view = aligned(message)
    for span in own_words(message):
        for start, end in sentences(view, *span):
            # A sentence that runs into left-out text is only part of what was said.
            whole = end == len(message) or view[end - 1] in ".!?;\n"
            if whole and (command := _in_sentence(view, message, start, end)):
                yield replace(command, follows=follows)
            elif any(map(str.isalnum, view[start:end])):
                follows = message[start:end]
