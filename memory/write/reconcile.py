"""Setting one memory beside the others of its scope: merge, supersede, ask, or let all stand."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from memory.embedding.embedder import builtin_embedder
from memory.language.change.claims import Claim, claim_of
from memory.language.change.comparison import Relation, compare
from memory.models import Conflict, Evidence, Memory, MemoryType, Status
from memory.models.memories import has_status
from memory.recall.search import neighbours
from memory.write import chains
from memory.write.conflicts import open_conflict
from memory.write.versions import save_version
from tenancy.actor import Actor

# Only the nearest few go before the classifier. For the rest, rules alone decide.
CLASSIFIED = 3
SAME_ATTRIBUTE = 50
# A statement that seems at odds with more than this many is one item of a list.
MOST_DOUBTS = 2


@dataclass(frozen=True, slots=True)
class Reach:
    """How far to look. A write must stay quick however much is stored; the curator can take its time."""

    nearest: int
    among_latest: int | None
    reason: str
    # An import whose own memories are left out.
    apart_from: UUID | None = None


ON_WRITE = Reach(nearest=12, among_latest=1_000, reason="write")
ON_SCHEDULE = Reach(nearest=40, among_latest=None, reason="curator")


class Finding(NamedTuple):
    other: Memory
    older: Memory
    newer: Memory
    relation: Relation


def reconcile(memory: Memory, *, actor: Actor, reach: Reach = ON_WRITE, edited: bool = False) -> Memory:
    """Returns the memory that now holds the fact: itself, or the one that it was merged into."""
    if memory.status != Status.ACTIVE:
        return memory
    settling = _Settling(memory, actor, reach, edited)
    findings = _findings(memory, reach)
    kept = settling.merge(findings)
    if kept is memory:
        settling.replace(findings)
        settling.ask(findings)
    return kept


def _said(memory: Memory) -> tuple[datetime, datetime]:
    return memory.stated_at, memory.created_at


def _comparable(memory: Memory) -> QuerySet[Memory]:
    """Superseded ones count too, since a statement that arrives late belongs among them."""
    standing = has_status(Status.ACTIVE) | Q(state=Status.SUPERSEDED, merged_into=None)
    return Memory.objects.filter(standing, scope=memory.scope).exclude(id=memory.id)


def _latest(pool: QuerySet[Memory], count: int) -> QuerySet[Memory]:
    since = Memory.stored.order_by("-created_at").values_list("created_at", flat=True)[count : count + 1]
    return pool.filter(created_at__gt=since[0]) if since else pool


def _candidates(memory: Memory, reach: Reach) -> list[Memory]:
    pool = _comparable(memory)
    if reach.apart_from:
        made = Evidence.objects.filter(import_id=reach.apart_from, outcome=Evidence.Outcome.STORED)
        pool = pool.exclude(id__in=made.values("memory"))
    found = neighbours(
        _latest(pool, reach.among_latest) if reach.among_latest else pool, memory, reach.nearest
    )
    if memory.attribute:
        # "I moved to Oslo" is nearer to every note on Oslo than to "I live in Porto".
        alike = pool.filter(attribute=memory.attribute).order_by("state", "-stated_at")
        found += [other for other in alike[:SAME_ATTRIBUTE] if other not in found]
    return found


def _findings(memory: Memory, reach: Reach) -> list[Finding]:
    claim, embed = claim_of(memory.text), builtin_embedder().embed
    findings, classified = [], 0
    for other in _candidates(memory, reach):
        active = other.state == Status.ACTIVE
        classified += active
        sides = sorted([(memory, claim), (other, claim_of(other.text))], key=lambda side: _said(side[0]))
        if _change_comes_first(sides):
            sides.reverse()
        (older, old), (newer, new) = sides
        relation = compare(old, new, embed, thorough=active and classified <= CLASSIFIED)
        if relation != Relation.UNRELATED:
            findings.append(Finding(other, older, newer, relation))
    if not findings:
        return []
    answered = Conflict.objects.filter(members__contains=[memory.id], resolved_at__isnull=False)
    answered = answered.exclude(kind=Conflict.Kind.FORGET)
    settled = {member for members in answered.values_list("members", flat=True) for member in members}
    return [finding for finding in findings if finding.other.id not in settled]


def _change_comes_first(sides: list[tuple[Memory, Claim]]) -> bool:
    """Of two things said in one breath, the one that tells of a change is the later state."""
    (first, one), (second, other) = sides
    return first.stated_at == second.stated_at and one.changed and not other.changed


def _ways_to_merge(memory: Memory, other: Memory) -> list[tuple[Memory, Memory]]:
    """As kept and copy, best first. A wording that says all of the other and more is never the copy."""
    first, second = sorted((memory, other), key=lambda each: each.created_at)
    ways = [(first, second), (second, first)]
    return [
        (kept, copy)
        for kept, copy in ways
        if not claim_of(kept.text).substance < claim_of(copy.text).substance
    ]


def _outlasts(memory: Memory, other: Memory) -> bool:
    return memory.expires_at is None or (
        other.expires_at is not None and memory.expires_at >= other.expires_at
    )


@dataclass(frozen=True, slots=True)
class _Settling:
    memory: Memory
    actor: Actor
    reach: Reach
    edited: bool

    def _may_retire(self, memory: Memory) -> bool:
        """An edit never retires the memory it edits, and the curator never retires an edited one."""
        if self.reach is ON_SCHEDULE:
            return not (memory.vouched and memory.version > 1)
        return not (self.edited and memory is self.memory)

    def _may_absorb(self, kept: Memory, copy: Memory) -> bool:
        return (
            self._may_retire(copy)
            and _outlasts(kept, copy)
            and (copy.type != MemoryType.INSTRUCTION or kept.type == copy.type)
            # A wording that the person never stated or saw doesn't take the place of an older one of theirs.
            and (kept.vouched or not copy.vouched or (kept.verified and kept.created_at < copy.created_at))
        )

    def _may_replace(self, older: Memory, newer: Memory) -> bool:
        return (
            self._may_retire(older)
            and _outlasts(newer, older)
            and (newer.vouched or not older.vouched)
            and (newer.verified or not older.verified)
            and (older.stated_at < newer.stated_at or claim_of(newer.text).changed)
        )

    def merge(self, findings: list[Finding]) -> Memory:
        memory = self.memory
        for other in (finding.other for finding in findings if finding.relation == Relation.SAME):
            if other.state != Status.ACTIVE:
                continue
            for kept, copy in _ways_to_merge(memory, other):
                if self._may_absorb(kept, copy):
                    self._fold(copy, kept)
                    if kept is other:
                        return other
                    break
        return memory

    def _fold(self, copy: Memory, kept: Memory) -> None:
        chains.fold_into(copy, kept, actor=self.actor, reason=self.reach.reason)
        if copy.pinned and not kept.pinned:
            kept.pinned = True
            save_version(kept, self.actor)

    def replace(self, findings: list[Finding]) -> None:
        memory = self.memory
        clear = [
            finding
            for finding in findings
            if finding.relation == Relation.REPLACES and self._may_replace(finding.older, finding.newer)
        ]
        successor = min((each.newer for each in clear if each.older is memory), key=_said, default=None)
        for older in (each.older for each in clear if each.newer is memory):
            # One that was already replaced moves only if this statement fits between the two.
            if older.state == Status.ACTIVE or (successor and older.superseded_by == successor.id):
                chains.supersede(older, memory, actor=self.actor, reason=self.reach.reason)
        if successor is not None:
            chains.supersede(memory, successor, actor=self.actor, reason=self.reach.reason)

    def ask(self, findings: list[Finding]) -> None:
        if self.memory.state != Status.ACTIVE:
            return
        left = [
            each for each in findings if each.other.state == Status.ACTIVE and each.relation != Relation.SAME
        ]
        clear = [each for each in left if each.relation == Relation.REPLACES]
        doubts = [each for each in left if each not in clear]
        if len(doubts) > MOST_DOUBTS and not claim_of(self.memory.text).changed:
            doubts = []
        for finding in (clear or doubts)[:MOST_DOUBTS]:
            alike = finding.relation == Relation.MAYBE_SAME
            kind = Conflict.Kind.DUPLICATE if alike else Conflict.Kind.CONTRADICTION
            open_conflict(kind, [finding.older, finding.newer], actor=self.actor)
