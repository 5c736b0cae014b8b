"""Filling a token budget from ranked memories, with a reason for each one that is taken or left."""

import re
from collections.abc import Sequence
from datetime import date
from functools import cache
from typing import NamedTuple
from uuid import UUID

import numpy as np

from memory.models import MemoryType
from memory.recall.budget import count_tokens
from memory.recall.rank import ON_TOPIC, Match, Ranked, vectors_of
from memory.recall.render import HEADING, line_of

NEARLY_THE_SAME = 0.88
# From this limit, the last place is kept for the request's topic.
MIN_TO_RESERVE = 4
_INSTRUCTION = MemoryType.INSTRUCTION.value
# Small words that turn a statement round, and that are not among its terms.
_TURNS = re.compile(
    r"\b(?:no|nor|not|never|before|after|from|was|were|he|she|her|his)\b|n['’]t\b", re.IGNORECASE
)


class Weighed(NamedTuple):
    """`outcome` is why it was served, or else `unrelated`, `duplicate`, `over_limit` or `over_budget`."""

    id: UUID
    score: float
    outcome: str


class Taken(NamedTuple):
    ranked: Ranked
    reason: str
    # Given for a side of an open conflict.
    said_on: date | None
    cost: int

    @property
    def line(self) -> str:
        return line_of(self.ranked.match.text, self.said_on)


class Choice:
    """A memory goes by its place in `ranked`, since a UUID is slow to hash."""

    def __init__(
        self, ranked: Sequence[Ranked], conflicts: Sequence[Sequence[UUID]], *, token_budget: int, limit: int
    ) -> None:
        self.taken: dict[int, Taken] = {}
        self.outcomes = ["unrelated"] * len(ranked)
        self.spent = _heading_cost()
        self.room = limit
        self._ranked, self._reserves = ranked, limit >= MIN_TO_RESERVE
        self._sides = _sides(ranked, conflicts) if conflicts else {}

        pins = [place for place, item in enumerate(ranked) if item.match.pinned]
        for place in pins:
            self._offer_with_rivals(place, "pinned", token_budget // 3)
        for place, item in enumerate(ranked):
            if item.match.type == _INSTRUCTION and not item.match.pinned:
                self._offer_with_rivals(place, "instruction", token_budget // 3)
        for place, item in enumerate(ranked):
            if item.relevant:
                if self.room == 1 and self.lacks_the_topic():
                    self._offer_one_on_topic(token_budget)
                self._offer_with_rivals(place, "relevant", token_budget)

    def weighed(self) -> list[Weighed]:
        pairs = zip(self._ranked, self.outcomes, strict=True)
        return [Weighed(item.match.id, item.score, outcome) for item, outcome in pairs]

    def too_long(self) -> list[Match]:
        return [self._ranked[place].match for place, why in enumerate(self.outcomes) if why == "over_budget"]

    def lacks_the_topic(self) -> bool:
        """Asked where to eat in Oslo, memories that only mention Oslo must leave room for an allergy."""
        return self._reserves and all(each.ranked.match.affinity < ON_TOPIC for each in self.taken.values())

    def keep_best(self, most: int, threshold: float) -> None:
        """By score alone, so a pin or an instruction can lose its place. A threshold of 0 is none."""
        offered, self.taken = sorted(self.taken.items(), key=lambda pair: -pair[1].ranked.score), {}
        for place, each in offered:
            too_low = bool(threshold) and each.ranked.score < threshold
            if too_low or len(self.taken) == most:
                self.outcomes[place] = "unrelated" if too_low else "over_limit"
                self.spent -= each.cost
            else:
                self.taken[place] = each

    def _offer_one_on_topic(self, ceiling: int) -> None:
        for place, item in enumerate(self._ranked):
            if self.room and item.relevant and item.match.affinity >= ON_TOPIC:
                self._offer_with_rivals(place, "relevant", ceiling)

    def _offer_with_rivals(self, place: int, reason: str, ceiling: int) -> None:
        for side in self._sides.get(place) or (place,):
            if side not in self.taken:
                self.outcomes[side] = self._offer(side, reason, ceiling)

    def _offer(self, place: int, reason: str, ceiling: int) -> str:
        item, counted = self._ranked[place], reason == "relevant"
        if counted and not self.room:
            return "over_limit"
        match, disputed = item.match, place in self._sides
        if not disputed and any(_adds_nothing(match, other.ranked.match) for other in self.taken.values()):
            return "duplicate"
        said_on, cost = match.stated_at.date() if disputed else None, match.line_tokens
        if said_on or cost is None:
            cost = count_tokens(line_of(match.text, said_on))
        if self.spent + cost > ceiling:
            return "over_budget"
        self.spent += cost
        self.room -= counted
        self.taken[place] = Taken(item, reason, said_on, cost)
        return reason


@cache
def _heading_cost() -> int:
    return count_tokens(HEADING)


def _sides(ranked: Sequence[Ranked], conflicts: Sequence[Sequence[UUID]]) -> dict[int, list[int]]:
    """For each memory in an open conflict, all its sides, the latest first in case only one fits."""
    place_of = {item.match.id: place for place, item in enumerate(ranked)}
    rivals: dict[int, set[int]] = {}
    for members in conflicts:
        # A conflict is over once a member is forgotten, replaced or lapsed.
        if all(member in place_of for member in members):
            for member in members:
                rivals.setdefault(place_of[member], set()).update(place_of[each] for each in members)
    return {
        place: sorted(sides, key=lambda side: ranked[side].match.stated_at, reverse=True)
        for place, sides in rivals.items()
    }


def _adds_nothing(match: Match, taken: Match) -> bool:
    """Vectors alone won't do: two dates or two names in one wording are as near as a paraphrase."""
    if not match.terms or match.terms[-1] not in taken.terms:
        return False
    return (
        [term for term in taken.terms if term in match.terms] == match.terms
        and float(np.dot(*vectors_of((match, taken)))) >= NEARLY_THE_SAME
        and len(_TURNS.findall(match.text)) == len(_TURNS.findall(taken.text))
    )
