"""Differences between two sets of rules, in words."""

from typing import NamedTuple

from accounts.categories import Category
from memory.views.staff.policy_form import STATES, state_of
from policies.rules import Rules


class Line(NamedTuple):
    label: str
    removed: list[str]
    added: list[str]


def _limit(value: int | None) -> set[str]:
    return {"No added limit" if value is None else f"{value:,}"}


def _worded(rules: Rules, of_group: bool) -> dict[str, set[str]]:
    states = dict(STATES) | ({"allowed": "Inherited"} if of_group else {})
    channels = rules.allowed_channels
    return {
        "Memory": {"On" if rules.enabled else "Off"},
        **{label: {states[state_of(rules, value)]} for value, label in Category.choices},
        "Blocked terms": set(rules.blocked_terms),
        "Channels": {"Any channel"} if channels is None else set(channels) or {"None but the console"},
        "Memories for each person": _limit(rules.max_memories),
        "Inferred writes in a chat each hour": _limit(rules.inferred_writes_per_hour),
        "What a model proposes": {"Always confirmed" if rules.confirm_model_writes else "Judged as usual"},
    }


def lines_between(before: Rules, after: Rules, *, of_group: bool) -> list[Line]:
    old, new = _worded(before, of_group), _worded(after, of_group)
    return [
        Line(label, sorted(old[label] - now), sorted(now - old[label]))
        for label, now in new.items()
        if now != old[label]
    ]
