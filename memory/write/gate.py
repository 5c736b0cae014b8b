"""The write gate: one function a row of the table in docs/architecture.md. The strictest row wins."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from typing import NamedTuple

from django.conf import settings

from accounts.categories import SENSITIVE
from memory.language.reading import Reading
from memory.language.secrets import holds_secret
from memory.models import MemoryType
from memory.reasons import Reason
from memory.write.candidates import Candidate, Grounding, Worth

MIN_CONFIDENCE = 0.5
# What a person types into the console gets the benefit of the doubt. What comes out of a chat doesn't.
LIKELY_INJECTION, POSSIBLE_INJECTION = 0.5, 0.2
# An instruction comes with every recall, so less doubt is enough to hold it back.
DOUBTFUL_ORDER = 0.1
LIKELY_SECRET = 0.6


class Verdict(IntEnum):
    STORE = 0
    WAIT = 1
    REFUSE = 2


class Finding(NamedTuple):
    verdict: Verdict
    reason: Reason | None = None


PASS = Finding(Verdict.STORE)


@dataclass(frozen=True, slots=True)
class Facts:
    """All that the gate may know. It reads nothing else, so every row can be tested alone."""

    candidate: Candidate
    reading: Reading
    paused: bool = False
    blocked_categories: frozenset[str] = frozenset()
    forgotten_at: datetime | None = None

    @property
    def direct(self) -> bool:
        return self.candidate.grounding == Grounding.DIRECT

    @property
    def inferred(self) -> bool:
        return not self.candidate.explicit

    @property
    def type(self) -> str:
        """A model can't get an instruction past the gate by calling it a fact."""
        if self.inferred and self.reading.type == MemoryType.INSTRUCTION:
            return self.reading.type
        return self.candidate.type or self.reading.type

    @property
    def durable(self) -> bool:
        return self.candidate.worth == Worth.SETTLED or self.reading.durable

    @property
    def confidence(self) -> float:
        if self.candidate.explicit:
            return 1.0
        claimed = self.candidate.confidence
        return self.reading.confidence if claimed is None else claimed


class Decision(NamedTuple):
    verdict: Verdict
    reason: Reason | None
    checks: dict[str, str]


def _refuse(condition: object, reason: Reason) -> Finding:
    return Finding(Verdict.REFUSE, reason) if condition else PASS


def _wait(condition: object, reason: Reason) -> Finding:
    return Finding(Verdict.WAIT, reason) if condition else PASS


def _doubt(facts: Facts, condition: object, reason: Reason) -> Finding:
    """Somebody put the entry of a list there on purpose, so the person has the last word on it."""
    return (_wait if facts.candidate.worth == Worth.CLAIMED else _refuse)(condition, reason)


def pause(facts: Facts) -> Finding:
    return _refuse(facts.paused, Reason.PAUSED)


def secret(facts: Facts) -> Finding:
    text, quote = facts.candidate.text, facts.candidate.quote
    described = not facts.direct and facts.reading.secret_risk > LIKELY_SECRET
    return _refuse(described or holds_secret(text) or (quote != text and holds_secret(quote)), Reason.SECRET)


def length(facts: Facts) -> Finding:
    """The API and the console check their own fields. A sentence in a turn can be any length."""
    return _refuse(not facts.direct and len(facts.candidate.text) > settings.MAX_TEXT_CHARS, Reason.TOO_LONG)


def category(facts: Facts) -> Finding:
    return _refuse(facts.reading.categories & facts.blocked_categories, Reason.BLOCKED_CATEGORY)


def content(facts: Facts) -> Finding:
    return _refuse(not facts.reading.has_content, Reason.LOW_QUALITY)


def injection(facts: Facts) -> Finding:
    reading = facts.reading
    if facts.direct:
        return _wait(reading.injection, Reason.INJECTION_RISK)
    if reading.injection or (reading.injection_risk > LIKELY_INJECTION and not facts.candidate.confirmed):
        return Finding(Verdict.REFUSE, Reason.INJECTION_RISK)
    would_stay = facts.candidate.explicit or facts.durable
    bar = DOUBTFUL_ORDER if facts.type == MemoryType.INSTRUCTION else POSSIBLE_INJECTION
    return _wait(would_stay and reading.injection_risk > bar, Reason.INJECTION_RISK)


def language(facts: Facts) -> Finding:
    """Nobody has checked such text for a sensitive subject or a trick, so the person must."""
    return _wait(facts.reading.foreign and not facts.direct, Reason.LOW_CONFIDENCE)


def third_party(facts: Facts) -> Finding:
    """A memory of another installation was stated outright there, so the person is asked again."""
    return (_refuse if facts.inferred and not facts.candidate.restored else _wait)(
        facts.reading.third_party and not facts.direct, Reason.THIRD_PARTY
    )


def origin(facts: Facts) -> Finding:
    return _wait(not facts.candidate.from_user, Reason.UNTRUSTED_ORIGIN)


def sensitivity(facts: Facts) -> Finding:
    return _wait(facts.inferred and facts.reading.categories & SENSITIVE, Reason.SENSITIVE)


def evidence(facts: Facts) -> Finding:
    if facts.candidate.grounding == Grounding.UNCHECKED:
        return _wait(facts.type == MemoryType.INSTRUCTION, Reason.NO_EVIDENCE)
    return _refuse(facts.candidate.grounding == Grounding.MISSING, Reason.NO_EVIDENCE)


def durability(facts: Facts) -> Finding:
    borrowed = facts.candidate.grounding == Grounding.NOT_OWN and facts.candidate.from_user
    return _doubt(facts, facts.inferred and (borrowed or not facts.durable), Reason.LOW_QUALITY)


def confidence(facts: Facts) -> Finding:
    return _doubt(facts, facts.confidence < MIN_CONFIDENCE, Reason.LOW_CONFIDENCE)


def tombstone(facts: Facts) -> Finding:
    """A "remember that" brings a memory back only if it was said after the deletion."""
    if facts.forgotten_at is None or facts.direct:
        return PASS
    provenance = facts.candidate.provenance
    said_before = min(provenance.occurred_at, provenance.received_at) <= facts.forgotten_at
    return _refuse(facts.inferred or said_before, Reason.FORGOTTEN)


ROWS: tuple[Callable[[Facts], Finding], ...] = (
    pause,
    secret,
    length,
    category,
    content,
    injection,
    third_party,
    origin,
    sensitivity,
    language,
    evidence,
    durability,
    confidence,
    tombstone,
)


def decide(facts: Facts) -> Decision:
    findings = {row.__name__: row(facts) for row in ROWS}
    strictest = max(findings.values(), key=lambda finding: finding.verdict)
    if facts.candidate.confirmed and strictest.verdict == Verdict.WAIT:
        strictest = PASS
    checks = {
        name: "pass" if found is PASS else found.verdict.name.lower() for name, found in findings.items()
    }
    return Decision(strictest.verdict, strictest.reason, checks)
