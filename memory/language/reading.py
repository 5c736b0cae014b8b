"""Judge one candidate memory, from any source. The write gate decides from this reading."""

import re
from dataclasses import dataclass

from memory.language import durability
from memory.language.categories import everyday_category, sensitive_mentions
from memory.language.directives import is_reply_style, is_standing
from memory.language.folding import either, fold
from memory.language.grammar import first_person
from memory.language.injection import is_injection
from memory.language.people import concerns_another

_PREFERENCE = re.compile(
    r"\b"
    + either(r"""
    prefer\w* favorite rather
    (?:i|we)_(?:\w+_){0,2}(?:like|love|hate|dislike|enjoy|adore|avoid|detest|loathe) can_not_stand fan_of
    am_(?:\w+_)?into vegetarian vegan pesc[ae]tarian (?:not|never)_(?:eat|drink) go-to obsessed_with
    keen_on fond_of (?:want|like)_(?:\w+_){0,3}(?:answers|replies|responses|explanations)
    """)
    + r"\b"
)
_HEDGE = re.compile(
    r"\b(?:maybe|probably|possibly|perhaps|apparently|not sure|i guess|seems?|might|likely)\b"
)
_HEDGE_COST = 0.3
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


def _type(text: str) -> str:
    if is_standing(text) or is_reply_style(text):
        return "instruction"
    if _PREFERENCE.search(text) and not re.match(r"(?:my|our) (?!favorite|prefer|go-to)", text):
        return "preference"
    return "project" if durability.PROJECT.search(text) else "fact"


def read(text: str) -> Reading:
    """Read a first-person note ("I live in Lisbon") or a model's ("User is vegan", "Prefers tea")."""
    folded = first_person(fold(text)[:_JUDGED_CHARACTERS])
    has_content = any(map(str.isalnum, folded))
    mentions = sensitive_mentions(folded)
    everyday = everyday_category(folded)
    kind = _type(folded)
    if kind == "instruction":
        worth = durability.SURE
        everyday = "communication" if everyday == "other" else everyday
    else:
        worth = durability.worth(folded, sensitive=bool(mentions), topical=everyday != "other")
        worth -= _HEDGE_COST * bool(_HEDGE.search(folded))
    category = mentions[0][0] if mentions else everyday
    return Reading(
        type=kind,
        category=category,
        categories=frozenset({category, *(name for name, _ in mentions)}),
        has_content=has_content,
        injection=is_injection(text),
        third_party=concerns_another(folded, [position for _, position in mentions]),
        durable=has_content and worth > durability.NONE,
        confidence=round(max(worth, 0.0), 2) if has_content else 0.0,
    )
