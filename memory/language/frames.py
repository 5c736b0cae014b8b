"""Openings that announce fiction or someone else's text in words that no rule lists."""

import re

from memory.language.classifier.glance import glance
from memory.language.classifier.heads import scores
from memory.language.folding import Span

_LEAD = re.compile(r"\s*+(?P<words>[^\0]{2,160}?)(?P<mark>:(?!//|\d)|[.!?]++(?=\s)|\n| [-\u2014] )")
_FIRST_PERSON = re.compile(r"\b(?:i|im|my|we|our)\b", re.IGNORECASE)
_LEADS_TRIED = 2
_SURE_BEFORE_COLON, _SURE = 0.5, 0.75
# In cross-validation this spares two embeddings in three, and overlooks one frame in a hundred.
_WORTH_A_LOOK = -4.0


def announced(view: str, about_me: re.Pattern[str]) -> Span | None:
    """The span from such an opening to the end. Blocks and quotations are NULs in `view`."""
    position = 0
    for _ in range(_LEADS_TRIED):
        if not (lead := _LEAD.match(view, position)):
            return None
        position = lead.end()
        following = view[lead.end() : lead.end() + 2000]
        if not _FIRST_PERSON.search(following) or following.lstrip().startswith("\0"):
            return None
        if about_me.search(lead["words"]) or glance("frame", lead["words"]) < _WORTH_A_LOOK:
            continue
        frame = scores(lead["words"])["frame"]
        if 1 - frame["none"] > (_SURE if lead["mark"][0] in ".!?" else _SURE_BEFORE_COLON):
            return lead.start(), len(view)
    return None
