"""What retention rules make of one memory. No database, and no clock."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import TextChoices

MAX_RULES, MAX_DAYS = 100, 36_500
# The function that trims the log has the same floor, which no setting lowers.
MIN_AUDIT_DAYS = 90


class Start(TextChoices):
    CREATION = "creation"
    LAST_USE = "last_use", "Last use"
    DEACTIVATION = "deactivation"


class Standing(NamedTuple):
    """What rules ask about a memory's owner."""

    groups: Collection[UUID] = ()
    deactivated_at: datetime | None = None


class Item(NamedTuple):
    """What rules ask about a memory. The fields are named as its columns are."""

    categories: Collection[str]
    type: str
    created_at: datetime
    last_used_on: date | None = None


@dataclass(frozen=True, slots=True)
class Rule:
    group: UUID | None = None
    category: str | None = None
    type: str | None = None
    counted_from: str = Start.CREATION.value
    delete_after_days: int | None = None
    keep_days: int | None = None

    @property
    def narrowness(self) -> int:
        conditions = (self.group, self.category, self.type, self.counted_from == Start.DEACTIVATION)
        return sum(map(bool, conditions))

    def reaches(self, groups: Collection[UUID]) -> bool:
        return self.group is None or self.group in groups

    def start_for(self, item: Item, standing: Standing) -> datetime | None:
        """None if the rule doesn't cover the memory."""
        if not self.reaches(standing.groups) or self.type not in (None, item.type):
            return None
        if self.category is not None and self.category not in item.categories:
            return None
        if self.counted_from == Start.DEACTIVATION:
            # An app can still write for someone who has left. Such a memory gets the whole period.
            return standing.deactivated_at and max(standing.deactivated_at, item.created_at)
        if self.counted_from == Start.LAST_USE and item.last_used_on:
            # Only the day is recorded, so count from its end.
            return datetime.combine(item.last_used_on + timedelta(days=1), time(), UTC)
        return item.created_at


class Fate(NamedTuple):
    """Retaining beats deleting: what is hidden at `delete_at` is preserved until `keep_until`."""

    delete_at: datetime | None
    keep_until: datetime | None

    def may_go(self, now: datetime) -> bool:
        """Whether the last copy may be destroyed."""
        return self.keep_until is None or self.keep_until <= now

    def held(self, until: datetime | None) -> "Fate":
        """A legal hold puts off both dates."""
        if until is None:
            return self
        return Fate(self.delete_at and max(self.delete_at, until), max(self.keep_until or until, until))


def fate_of(rules: Iterable[Rule], item: Item, standing: Standing) -> Fate:
    """The longest retention wins. For deletion the narrowest rule wins, and among equals the earliest."""
    deletions, retentions = [], []
    for rule in rules:
        if start := rule.start_for(item, standing):
            if rule.delete_after_days:
                deletions.append((-rule.narrowness, start + timedelta(days=rule.delete_after_days)))
            if rule.keep_days:
                retentions.append(start + timedelta(days=rule.keep_days))
    return Fate(min(deletions)[1] if deletions else None, max(retentions, default=None))
