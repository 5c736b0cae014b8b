"""Judge one candidate memory."""

import re
from dataclasses import dataclass

from memory.language.folding import fold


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


def read(text: str) -> Reading:
    folded = fold(text)
    category = "health" if re.search(r"diabet|asthma|diagnos|allerg", folded) else "other"
    instruction = re.match(r"always|never", folded)
    return Reading(
        type="instruction" if instruction else "preference" if re.search("prefer|like", folded) else "fact",
        category=category,
        categories=frozenset({category}),
        has_content=any(map(str.isalnum, folded)),
        injection=bool(re.search(r"ignore .{0,30}instructions|^system:", folded)),
        third_party=bool(re.search(r"my (?:manager|colleague) (?:approved|has)", folded)),
        durable=not re.search(r"\?$|\btired\b|\btoday\b", folded),
        confidence=0.8,
    )
