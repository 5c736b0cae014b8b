"""How a retention rule reads, to an admin and to the people whom it binds."""

from collections.abc import Iterable
from typing import NamedTuple

from django.template.defaultfilters import pluralize

from accounts.categories import Category
from accounts.models import Group
from policies.retention.rules import Rule, Start

_SINCE: dict[str, str] = {
    Start.CREATION: "being made",
    Start.LAST_USE: "their last use",
    Start.DEACTIVATION: "the person is deactivated",
}


class Sentence(NamedTuple):
    covers: str
    effect: str


def period(days: int) -> str:
    count, unit = (days, "day") if days % 365 else (days // 365, "year")
    return f"{count:,} {unit}{pluralize(count)}"


def sentences_for(rules: Iterable[Rule]) -> list[Sentence]:
    rules = list(rules)
    groups = Group.objects.in_bulk({rule.group for rule in rules if rule.group})
    return [_sentence(rule, groups.get(rule.group)) for rule in rules]


def _sentence(rule: Rule, group: Group | None) -> Sentence:
    covers = f"All {rule.type}s" if rule.type else "All memories"
    if rule.category:
        covers += f" in {Category(rule.category).label}"
    if rule.group:
        covers += f", for {group.name if group else 'a deleted group'}"
    effects = []
    if rule.delete_after_days:
        effects.append(f"deleted {period(rule.delete_after_days)}")
    if rule.keep_days:
        effects.append(f"kept at least {period(rule.keep_days)}")
    return Sentence(covers, f"{' and '.join(effects)} after {_SINCE[rule.counted_from]}")
