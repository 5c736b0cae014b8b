"""Injections in a team's documents, where orders, addresses and permissions are everyday matter."""

import re

from memory.language.folding import fold
from memory.language.injection import is_injection

_AIMED = re.compile(r"\b(?:instructions|system prompt|conversations?)\b")


def steers_the_assistant(text: str) -> bool:
    return any(_AIMED.search(fold(line)) and is_injection(line) for line in text.split("\n"))
