"""Filling a token budget from ranked memories, with a reason for each one that is taken or left."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from memory.models import MemoryType
from memory.recall.budget import count_tokens
from memory.recall.rank import Match, Ranked
from memory.recall.render import HEADING, line_of

NEARLY_THE_SAME = 0.88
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
    line: str


class Choice:
    def __init__(
        self, ranked: Sequence[Ranked], conflicts: Sequence[Sequence[UUID]], *, token_budget: int, limit: int
    ) -> None:
        self.taken: dict[UUID, Taken] = {}
        self.weighed: dict[UUID, Weighed] = {}
        self.spent = count_tokens(HEADING)
        self.room = limit
        self._sides = _sides(ranked, conflicts)

        for item in sorted(ranked, key=lambda item: not item.match.pinned):
            if item.match.pinned or item.match.type == MemoryType.INSTRUCTION:
                self._offer_with_rivals(
                    item, "pinned" if item.match.pinned else "instruction", token_budget // 3
                )
        for item in ranked:
            if item.relevant:
                self._offer_with_rivals(item, "relevant", token_budget)
            else:
                self.weighed.setdefault(item.match.id, Weighed(item.match.id, item.score, "unrelated"))

    def keep_best(self, most: int, threshold: float) -> None:
        """By score alone, so a pin or an instruction can lose its place. A threshold of 0 is none."""
        offered, self.taken = sorted(self.taken.values(), key=lambda each: -each.ranked.score), {}
        for each in offered:
            key, score = each.ranked.match.id, each.ranked.score
            too_low = bool(threshold) and score < threshold
            if too_low or len(self.taken) == most:
                self.weighed[key] = Weighed(key, score, "unrelated" if too_low else "over_limit")
                self.spent -= count_tokens(each.line)
            else:
                self.taken[key] = each

    def _offer_with_rivals(self, item: Ranked, reason: str, ceiling: int) -> None:
        for side in self._sides.get(item.match.id) or [item]:
            key = side.match.id
            if key not in self.taken:
                self.weighed[key] = Weighed(key, side.score, self._offer(side, reason, ceiling))

    def _offer(self, item: Ranked, reason: str, ceiling: int) -> str:
        match, counted = item.match, reason == "relevant"
        if counted and not self.room:
            return "over_limit"
        disputed = match.id in self._sides
        if not disputed and any(_adds_nothing(match, other.ranked.match) for other in self.taken.values()):
            return "duplicate"
        line = line_of(match.text, match.stated_at.date() if disputed else None)
        cost = count_tokens(line)
        if self.spent + cost > ceiling:
            return "over_budget"
        self.spent += cost
        self.room -= counted
        self.taken[match.id] = Taken(item, reason, line)
        return reason


def _sides(ranked: Sequence[Ranked], conflicts: Sequence[Sequence[UUID]]) -> dict[UUID, list[Ranked]]:
    """For each memory in an open conflict, all its sides, the latest first in case only one fits."""
    by_id = {item.match.id: item for item in ranked}
    rivals: dict[UUID, set[UUID]] = {}
    for members in conflicts:
        # A conflict is over once a member is forgotten, replaced or lapsed.
        if all(member in by_id for member in members):
            for member in members:
                rivals.setdefault(member, set()).update(members)
    return {
        member: sorted((by_id[side] for side in sides), key=lambda item: item.match.stated_at, reverse=True)
        for member, sides in rivals.items()
    }


def _adds_nothing(match: Match, taken: Match) -> bool:
    """Vectors alone won't do: two dates or two names in one wording are as near as a paraphrase."""
    if not match.terms or match.terms[-1] not in taken.terms:
        return False
    return (
        [term for term in taken.terms if term in match.terms] == match.terms
        and float(match.vector @ taken.vector) >= NEARLY_THE_SAME
        and len(_TURNS.findall(match.text)) == len(_TURNS.findall(taken.text))
    )
