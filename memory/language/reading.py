"""Judge one candidate memory, from any source. The write gate decides from this reading."""

import re
from dataclasses import dataclass

from accounts.categories import SENSITIVE
from memory.language.categories import sensitive_mentions
from memory.language.classifier.heads import Scores, likeliest, scores
from memory.language.dating import undated
from memory.language.directives import is_command, is_standing
from memory.language.folding import fold
from memory.language.grammar import first_person
from memory.language.injection import injection_risk
from memory.language.people import PERSON, concerns_another
from tenancy.scope import memo

SURE_INJECTION = 0.85
_HEDGE = re.compile(
    r"\b(?:maybe|probably|possibly|perhaps|apparently|not sure|i guess|seems?|might|likely)\b"
)
_HEDGED = 0.45
_ENGLISH = re.compile(r"(?:i (?:am|have|live|like|love|work|use|prefer|own|speak)|my \w+ is) ")
_MINE = re.compile(r"(?:i|we|my|our) ")
_ANOTHER = re.compile(rf"\b(?:{PERSON}|he|she|they|his|her)\b")
_AGAINST_ME = re.compile(r"\b(?:accus|su|charg|arrest|evict|report|diagnos)(?:ed|es|ing) (?:me|us)\b")
# A wait costs the person a click; a sensitive fact stored unasked breaks a promise. So the bars are low.
_SENSITIVE_ALONE, _SENSITIVE_WITH_WORD = 0.42, 0.05
_SOME_CATEGORY = 0.1
# Callers refuse longer text. The bound keeps the work small if one forgets.
_JUDGED_CHARACTERS = 8000


@dataclass(frozen=True)
class Reading:
    type: str
    category: str
    categories: frozenset[str]
    has_content: bool
    injection: bool
    third_party: bool
    durable: bool
    confidence: float
    injection_risk: float = 0.0
    secret_risk: float = 0.0
    foreign: bool = False
    """In a language that the classifier can't sort into types and categories."""


def is_foreign(text: str) -> bool:
    return scores(text)["language"]["foreign"] > 0.6 and not _ENGLISH.match(fold(text))


def _categories(heads: Scores, mentioned: list[str]) -> list[str]:
    """The main category first. A sensitive one always leads."""
    likely = heads["category"]
    sensitive = {name: share for name, share in likely.items() if name in SENSITIVE}
    total = sum(sensitive.values())
    # The second head also learns from text that has no category.
    agreed = (total + heads["sensitive"]["yes"]) / 2
    if mentioned and max(total, agreed) > _SENSITIVE_WITH_WORD:
        main = (
            likeliest(sensitive) if max(sensitive.values()) > 0.5 else max(mentioned, key=likely.__getitem__)
        )
        return [main, *mentioned]
    if agreed > _SENSITIVE_ALONE and max(sensitive.values()) > _SOME_CATEGORY:
        return [likeliest(sensitive)]
    return [likeliest({name: share for name, share in likely.items() if name not in SENSITIVE})]


def is_hedged(folded: str) -> bool:
    """An order is no less meant for a "might" in it."""
    doubtful = _HEDGE.search(" ".join(folded.split()[:4]))
    return bool(doubtful) and not folded.startswith(("if ", "when")) and not is_command(folded)


def _lasting(heads: Scores, folded: str, *, standing: bool) -> float:
    if folded.endswith("?") and not standing:
        return 0.0
    lasting = heads["lasting"]["yes"]
    if standing:  # "From now on" settles it, unless the classifier is sure that it's for once.
        return 0.4 + 0.6 * lasting
    return min(lasting, _HEDGED) if is_hedged(folded) else lasting


def read(text: str) -> Reading:
    """Read a first-person note ("I live in Lisbon") or a model's ("User is vegan", "Prefers tea")."""
    kept, key = memo(), (_read, text)
    if key not in kept:
        kept[key] = _read(text)
    reading: Reading = kept[key]
    return reading


def _read(text: str) -> Reading:
    text = undated(text[:_JUDGED_CHARACTERS])
    folded = first_person(fold(text))
    if not any(map(str.isalnum, folded)):
        return Reading("fact", "other", frozenset({"other"}), False, False, False, False, 0.0)
    heads, mentions, risk = scores(text), sensitive_mentions(folded), injection_risk(text)
    mentioned = [name for name, _ in mentions]
    if foreign := is_foreign(text):
        kind, categories = "fact", mentioned or ["other"]
        lasting, third_party = 1 - heads["foreign"]["other"] / 1.5, False
    else:
        standing = is_standing(folded)
        kind = "instruction" if standing else likeliest(heads["type"])
        categories = _categories(heads, mentioned)
        lasting = _lasting(heads, folded, standing=standing)
        by_rule = concerns_another(folded, [position for _, position in mentions])
        third_party = bool(by_rule or _ANOTHER.search(folded) or not _MINE.match(folded))
        third_party &= heads["third_party"]["yes"] > (0.2 if by_rule else 0.55)
        third_party &= by_rule or not (categories[0] in SENSITIVE and _AGAINST_ME.search(folded))
    return Reading(
        type=kind,
        category=categories[0],
        categories=frozenset(categories),
        has_content=True,
        injection=risk >= SURE_INJECTION,
        third_party=third_party,
        durable=lasting >= 0.35,
        confidence=round(lasting, 2),
        injection_risk=risk,
        secret_risk=0.0 if foreign else heads["secret"]["yes"],
        foreign=foreign,
    )
