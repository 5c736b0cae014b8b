"""Sensitive facts that a request lets slip. They only ever wait for the person, so looser shapes will do."""

import re
from collections.abc import Iterator
from itertools import islice

from accounts.categories import SENSITIVE
from memory.embedding.embedder import builtin_embedder
from memory.language.categories import PETS, sensitive_mentions
from memory.language.clauses import Clause
from memory.language.folding import either, fold
from memory.language.mentions import article_for
from memory.language.people import PERSON
from memory.language.reading import read

_FLAGS = re.IGNORECASE
_LINK = either("""
    a an the and or but so to for from with in on at by about like that which who when if is are was i my me
    be do does did can will would should need needs before after without next last this
""")
_WORD = rf"(?!{_LINK}\b|{PERSON}\b|{PETS}\b)[\w$£€'-]{{1,25}}+(?:[,.]\d{{1,3}}k?)?"
_THING = rf"{_WORD}(?: {_WORD}){{0,3}}"
_UNASSERTED = either("""
    if whether unless suppose say think thinks maybe might like though case do does did can could should
    would will may am have was
""")
_TOLD = re.compile(
    rf"\b(?P<unasserted>{_UNASSERTED} (?:that )?)?"
    r"(?P<fact>(?:i|we)(?:'?m|'ve|'re| am| are| have| had| was| were| take| got) [^,.?!]{2,100})",
    _FLAGS,
)
_THAT_I_USE = re.compile(
    rf"\bthe (?P<thing>{_THING})(?: that| which)? "
    r"(?P<does>i(?: take| use| wear| get| inject| owe| claim| had| have| inherited| earn"
    r"|'?m on|'?m taking| was prescribed))\b"
    r"(?! to\b)",
    _FLAGS,
)
_HERE = re.compile(rf"(?P<fact>{_THING}) here\b", _FLAGS)
_FRONTED = re.compile(
    r"(?P<link>on|with|after|since|despite) (?!the )(?P<fact>[^,?!]{3,60}?)(?:, |$)", _FLAGS
)
_SUBJECTS = {"on": "I'm on ", "with": "I have ", "despite": "I have ", "after": "I had ", "since": "I had "}
_OWNED = re.compile(
    rf"\b(?:my|our) (?P<fact>{_THING}(?:(?<=[\dk]) (?:in|of) {_THING})?)(?! ?{PERSON}\b)", _FLAGS
)
_LIKE_MINE = re.compile(rf"\b(?:for|with|suits?|to|on) (?P<fact>{_THING}) like (?:mine|ours)\b", _FLAGS)
_MASS = re.compile(r"[$£€\d].*|.*(?:s|debt|therapy|care|credit|skin|hair|ion|faith|heritage)", _FLAGS)
_ME = re.compile(r"\b(?:i|im|me|my|we|our)\b", _FLAGS)
_SURE = 0.7
# Each try may cost an embedding.
_TRIES = 3


def _named(view: str, clause: Clause, sentence: str) -> Iterator[Clause]:
    """Shapes that count only with a word from the sensitive lists in them."""
    span = clause.start, clause.end
    for told in _TOLD.finditer(view, *span):
        if not told["unasserted"] and not sentence.lstrip().startswith(told["fact"]):
            yield Clause(*told.span("fact"))
    if match := _HERE.match(view, *span):
        yield Clause(*match.span("fact"), "I'm " + article_for(match["fact"]))
    if (match := _FRONTED.match(view, *span)) and _ME.search(sentence) and not _ME.search(match["fact"]):
        yield Clause(*match.span("fact"), _SUBJECTS[match["link"].lower()])
    for match in (*_OWNED.finditer(view, *span), *_LIKE_MINE.finditer(view, *span)):
        # "My mortgage calculator code" is no mortgage.
        if not sensitive_mentions(fold(" ".join(match["fact"].split()[-2:]))):
            continue
        article = "" if _MASS.fullmatch(match["fact"]) else article_for(match["fact"])
        yield Clause(*match.span("fact"), f"I have {article}")


def _is_sensitive_fact(text: str) -> bool:
    reading = read(text)
    return reading.category in SENSITIVE and reading.confidence > _SURE and not reading.third_party


def disclosed(message: str, view: str, clause: Clause, sentence: str) -> Clause | None:
    """The fact in "Help me tell my parents that I'm trans" or "On a salary of 34k, can I rent alone?"."""
    if match := _THAT_I_USE.search(view, clause.start, clause.end):
        fact = f"I{match['does'][1:]} {message[slice(*match.span('thing'))]}"
        # No list has every drug, so a rare word is worth an embedding too.
        rare = not builtin_embedder().knows(match["thing"].split()[-1].lower())
        if (rare or sensitive_mentions(fold(fact))) and _is_sensitive_fact(fact):
            return Clause(*match.span(), reordered=fact)
    for each in islice(_named(view, clause, sentence), _TRIES):
        text = each.subject + message[each.start : each.end]
        if sensitive_mentions(fold(text)) and _is_sensitive_fact(text):
            return each
    return None
