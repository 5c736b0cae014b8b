"""Whether a clause says what a model's note claims, and not merely something on the same subject."""

import re
from dataclasses import dataclass

from memory.embedding.embedder import builtin_embedder
from memory.language.folding import CAPITAL, fold
from memory.recall.words import terms_of

# For a note that brings words of its own.
MIN_SIMILARITY = 0.5
# "Allergy" and "allergic" are one word.
_ROOT = 6
_SYNONYMS = {
    term: terms[0]
    for terms in map(
        terms_of,
        (
            "1 one", "2 two", "3 three", "4 four", "5 five", "6 six", "7 seven", "8 eight", "9 nine",
            "10 ten", "child children kids", "mother mom mum", "father dad", "short concise brief",
            "answers replies reply responses",
        ),
    )
    for term in terms
}  # fmt: skip


def _terms(words: str) -> frozenset[str]:
    return frozenset(_SYNONYMS.get(term, term)[:_ROOT] for term in terms_of(words))


_TOKEN = re.compile(r"[^\W_]+|[,;:]")
_NEGATES = re.compile(
    r"not|no|never|neither|nor|without|dislikes?|hates?|detests?|avoids?|quit|stopped|former(?:ly)?|ex|non"
    r"|nicht|keine?|pas|nao|niet|nunca"
)
_USED_TO = re.compile(r"(?<!am )(?<!is )\bused to\b|\bgave up\b")
_ENDS_NEGATION = frozenset({",", ";", ":", "but", "because", "so", "although", "though", "i"})
# What a model adds when it writes about the user.
_FILLER = _terms(
    """user users person currently now really very also usually always named called name years old longer
    anymore wants want needs need"""
)
# Words of one group can stand for each other, and never for those of another.
_RELATIONS = [
    _terms(group)
    for group in (
        "live lives living reside resides based located moved relocated home",
        "work works job employed profession occupation",
        "like likes love loves enjoy enjoys prefers preference favorite fan dislikes hates",
        "own owns got",
        "visit visited travel travelled trip",
        "born grew originally",
        "study studies studying learn learning",
        "speak speaks fluent",
        "allergic allergy",
    )
]
_RELATION_WORDS = frozenset().union(*_RELATIONS)
_SOMEONE_ELSE = re.compile(
    r"\b(?:my|our|his|her|their|user's) (?:\w+ )?(sister|brother|mother|mom|mum|father|dad|parent|wife"
    r"|husband|partner|girlfriend|boyfriend|son|daughter|kid|child|friend|boss|colleague|coworker|neighbou?r|cousin"
    r"|aunt|uncle|roommate|dog|cat)s?(?:'s)? (?!and i\b)"
)
_SELF = re.compile(r"\b(?:i|we)\b")
_NAME = re.compile(rf"(?<=\s){CAPITAL}\w+|\d+")
_ASKS = re.compile(
    r"\W*(?:(?:what|where|when|who|why|which|how)\b(?=.*\?|'s| (?:is|are|do|does|can|should)\b)"
    r"|(?:do|did|am|was|have|should|can|could|would|will) (?:i|we)\b|(?:is|are|does) (?=.*\?)"
    r"|(?:please )?tell me about\b)"
)
# Within a question, where the person starts to speak of themselves: "do I" only asks.
_OWN_PART = re.compile(
    r"\b(?P<asked>(?:do|did|am|was|have|should|can|could|would|will|shall|if|whether) (?:i|we))\b"
    r"|\b(?:i|we|my|our|as an?)\b"
)
_WISHES = re.compile(
    r"\b(?:might|maybe|perhaps|considering|thinking (?:of|about)|dream(?:s|ing)? of"
    r"|(?:wants?|plan(?:s|ning)?|hop(?:es?|ing)|(?:would|'d) (?:like|love)) to(?! be (?:called|addressed)))\b"
)
_WISH_ENDS = re.compile(r"[,;:]|\b(?:but|because|since|so|as|my|our|i)\b|$")
_INCLINED = re.compile(r"\b(?:want|plan|hop|wish|interest|prefer|intend|consider|may\b|will\b|goal|aim)")
_SLOT = {"am": "is", "are": "is", "a": "is", "an": "is", "has": "have"}


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    terms: frozenset[str]
    negated: frozenset[str]
    # Each term with the word before it.
    slots: frozenset[tuple[str, str]]
    # Who it is about, if not the user.
    subject: frozenset[str]
    # The terms that are only asked about, and those that are only wished for.
    asked: frozenset[str]
    wished: frozenset[str]


def _asked(folded: str) -> frozenset[str]:
    if not _ASKS.match(folded):
        return frozenset()
    own = next((found.start() for found in _OWN_PART.finditer(folded) if not found["asked"]), len(folded))
    return _terms(folded[:own]) - _terms(folded[own:])


def _wished(folded: str) -> frozenset[str]:
    wish = _WISHES.search(folded)
    end = _WISH_ENDS.search(folded, wish.end()) if wish else None
    return _terms(folded[wish.end() : end.start()]) if wish and end else frozenset()


def claim_of(text: str) -> Claim:
    folded = _USED_TO.sub("not", fold(text))
    negated: set[str] = set()
    slots: set[tuple[str, str]] = set()
    negating, before = False, ""
    for token in _TOKEN.findall(folded):
        negator = bool(_NEGATES.fullmatch(token))
        negating = negator or (negating and token not in _ENDS_NEGATION)
        terms = _terms(token) - _FILLER
        if negator:
            terms &= _RELATION_WORDS
        slots.update((before, term) for term in terms)
        negated.update(terms if negating else ())
        before = _SLOT.get(token) or min(terms, default=token)
    other = _SOMEONE_ELSE.search(folded)
    subject = _terms(other[1]) if other and not _SELF.search(folded, 0, other.start()) else frozenset()
    said = frozenset(term for _, term in slots)
    return Claim(text, said, frozenset(negated), frozenset(slots), subject, _asked(folded), _wished(folded))


def backs(clause: Claim, note: Claim) -> bool:
    shared = (note.terms & clause.terms) - _RELATION_WORDS or note.terms & clause.terms
    if not shared or not clause.subject <= note.terms or not _same_relation(clause, note):
        return False
    if shared <= clause.asked - note.asked:
        return False
    if shared <= clause.wished and not (note.wished or _INCLINED.search(fold(note.text))):
        return False
    denied, denies = clause.negated & shared, note.negated & shared
    if (denied or denies) and not denied & denies:
        return False
    added = note.terms - clause.terms - _RELATION_WORDS
    return not added or _rewords(clause, note, added)


def _same_relation(clause: Claim, note: Claim) -> bool:
    said, claimed = ({group for group in _RELATIONS if group & each.terms} for each in (clause, note))
    return not said or claimed <= said


def _rewords(clause: Claim, note: Claim, added: frozenset[str]) -> bool:
    """New words may put the clause's own differently. They may not add a detail or swap one for another."""
    dropped = clause.terms - note.terms - _RELATION_WORDS
    if len(added) > len(dropped) or added & _terms(" ".join(_NAME.findall(note.text))):
        return False
    vacated = {before for before, term in clause.slots if term in dropped}
    if any(before in vacated for before, term in note.slots if term in added):
        return False
    embed = builtin_embedder().embed
    return bool(embed(note.text) @ embed(clause.text) >= MIN_SIMILARITY)
