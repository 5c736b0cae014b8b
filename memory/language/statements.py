"""Find what the user states in one message."""

import re
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Statement:
    text: str
    quote: str
    explicit: bool
    expires_at: datetime | None


def own_words(message: str) -> list[tuple[int, int]]:
    return [part.span() for part in re.finditer(r'"[^"]*"|([^"]+)', message) if part[1]]


def statements(message: str, occurred_at: datetime) -> list[Statement]:
    found = []
    for start, end in own_words(message):
        for clause in re.split(r"[.!?\n]| and (?=I\b)", message[start:end]):
            if match := re.match(r"(?i)\s*(remember that )?((?:I|my|always|never)\b.{1,1990})", clause):
                found.append(Statement(match[2], match[2], bool(match[1]), None))
    return found
