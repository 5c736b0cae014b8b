"""The rules that an organisation or a group can set, and how several sets become one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

from accounts.categories import SENSITIVE


@dataclass(frozen=True, slots=True)
class Rules:
    """The defaults restrict nothing."""

    enabled: bool = True
    blocked_categories: frozenset[str] = frozenset()
    # What is inferred in these waits for the person. A category in both sets is blocked.
    confirmed_categories: frozenset[str] = frozenset()
    blocked_terms: frozenset[str] = frozenset()
    # None allows every channel.
    allowed_channels: frozenset[str] | None = None
    # None leaves the server's limit.
    max_memories: int | None = None
    inferred_writes_per_hour: int | None = None
    confirm_model_writes: bool = False

    def changed(self, values: Mapping[str, Any]) -> Self:
        merged = self.as_json() | dict(values)
        return type(self)(**{name: _frozen(merged[name]) for name in NAMES})

    def as_json(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in NAMES}
        return {
            name: sorted(value) if isinstance(value, frozenset) else value for name, value in values.items()
        }

    def allows_channel(self, channel: str) -> bool:
        return self.allowed_channels is None or channel in self.allowed_channels


NAMES = tuple(field.name for field in fields(Rules))
ORGANISATION_DEFAULTS = Rules(confirmed_categories=frozenset(map(str, SENSITIVE)))
GROUP_DEFAULTS = Rules()


def _frozen(value: Any) -> Any:
    return frozenset(value) if isinstance(value, list | tuple | set) else value


def lowest(*limits: int | None) -> int | None:
    return min((limit for limit in limits if limit is not None), default=None)


def strictest(sets: Iterable[Rules]) -> Rules:
    """Rule by rule, so no group can loosen what the organisation or another group has set."""
    every = list(sets)
    channels = [rules.allowed_channels for rules in every if rules.allowed_channels is not None]
    return Rules(
        enabled=all(rules.enabled for rules in every),
        blocked_categories=frozenset(name for rules in every for name in rules.blocked_categories),
        confirmed_categories=frozenset(name for rules in every for name in rules.confirmed_categories),
        blocked_terms=frozenset(term for rules in every for term in rules.blocked_terms),
        allowed_channels=frozenset.intersection(*channels) if channels else None,
        max_memories=lowest(*(rules.max_memories for rules in every)),
        inferred_writes_per_hour=lowest(*(rules.inferred_writes_per_hour for rules in every)),
        confirm_model_writes=any(rules.confirm_model_writes for rules in every),
    )


class Difference(NamedTuple):
    field: str
    before: Any
    after: Any


def differences(before: Rules, after: Rules) -> list[Difference]:
    old, new = before.as_json(), after.as_json()
    return [Difference(name, old[name], new[name]) for name in NAMES if old[name] != new[name]]
