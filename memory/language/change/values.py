"""Which part of a statement a short phrase such as "Ghent" or "where I live" stands for."""

import re

from memory.language.change.concepts import choice_group, concept
from memory.language.folding import CAPITAL, fold

_TOPICS = {
    "home": "where (?:i|we) live|my (?:city|location|town)",
    "address": "my (?:home )?address",
    "employer": "where i work|who i work for|my (?:employer|workplace|company)",
    "occupation": "what i do(?: for (?:a living|work))?|my (?:job|job title|profession|occupation)",
    "name": "my name|what my name is",
    "age": "my age|how old i am",
    "birthplace": "where i was born|my birthplace",
    "manager": "who my (?:manager|boss) is",
    "car": "what i drive|my car",
    "time_zone": "my time ?zone",
}
_NUMBER = r"\d+(?:[:.,]\d+)*(?: ?[ap]m|st|nd|rd|th)?"
_WORD = re.compile(rf"{_NUMBER}\b|[^\W\d][\w+#'-]*")
_NAME = re.compile(rf"(?<=\w )(?!I\b){CAPITAL}[\w+#-]*(?: (?!I\b){CAPITAL}[\w+#-]*)*")


def topic_attribute(topic: str) -> str:
    return next((name for name, words in _TOPICS.items() if re.fullmatch(words, fold(topic))), "")


def _kind(value: str) -> int | str | None:
    idea = concept(value.lower())
    if re.fullmatch(_NUMBER, idea):
        return "number"
    group = choice_group(idea)
    if group is not None:
        return group
    return "name" if _NAME.fullmatch(f"a {value}", 2) else None


def corrected(text: str, right: str, wrong: str | None) -> list[str]:
    """Each way of putting `right` in the place of `wrong`, or else of a value of its own kind."""
    if wrong is not None:
        spans = [
            found.span() for found in re.finditer(rf"(?<!\w){re.escape(wrong)}(?!\w)", text, re.IGNORECASE)
        ]
    elif (kind := _kind(right)) is None:
        spans = []
    else:
        places = (_NAME if kind == "name" else _WORD).finditer(text)
        spans = [found.span() for found in places if _kind(found[0]) == kind]
    return [text[:start] + right + text[end:] for start, end in spans if text[start:end] != right]
