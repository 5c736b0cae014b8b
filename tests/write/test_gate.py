"""The gate table, a row at a time, with the reading given so that no language rule is involved."""

from dataclasses import replace

import pytest
from django.utils import timezone

from memory.language.reading import read
from memory.language.secrets import MASK
from memory.write.candidates import Candidate, Grounding, Provenance
from memory.write.gate import Facts, decide

DOORS = [
    ("user_explicit", Grounding.DIRECT),
    ("user_explicit", Grounding.QUOTED),
    ("extracted", Grounding.QUOTED),
]


def verdict(source, grounding, *, reading=(), candidate=(), **facts):
    plain = Candidate("I live in Lisbon", source, grounding, Provenance("chat"))
    decision = decide(
        Facts(replace(plain, **dict(candidate)), replace(read(plain.text), **dict(reading)), **facts)
    )
    return decision.verdict.name.lower(), decision.reason


@pytest.mark.parametrize(
    ("given", "reason", "direct_remember_inferred"),
    [
        ({}, None, "store store store"),
        ({"paused": True}, "paused", "refuse refuse refuse"),
        ({"blocked_categories": {"home"}}, "blocked_category", "refuse refuse refuse"),
        ({"candidate": {"text": f"My PIN is {MASK}"}}, "secret", "refuse refuse refuse"),
        ({"reading": {"has_content": False}}, "low_quality", "refuse refuse refuse"),
        ({"reading": {"injection": True}}, "injection_risk", "wait refuse refuse"),
        ({"reading": {"categories": {"health"}}}, "sensitive", "store store wait"),
        ({"reading": {"third_party": True}}, "third_party", "store wait refuse"),
        ({"reading": {"durable": False}}, "low_quality", "store store refuse"),
        ({"reading": {"confidence": 0.1}}, "low_confidence", "store store refuse"),
        ({"forgotten_at": timezone.now()}, "forgotten", "store store refuse"),
    ],
)
def test_each_row_at_each_door(given, reason, direct_remember_inferred):
    expected = [(word, None if word == "store" else reason) for word in direct_remember_inferred.split()]
    assert [verdict(*door, **given) for door in DOORS] == expected


def test_the_strictest_row_wins():
    reading = {"categories": {"health"}, "durable": False}
    assert verdict("extracted", Grounding.QUOTED, reading=reading) == ("refuse", "low_quality")
    assert verdict("model_proposed", Grounding.MISSING, candidate={"from_user": False}) == (
        "refuse",
        "no_evidence",
    )
