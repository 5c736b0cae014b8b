"""Checking an organisation's log against its chain, in one pass and in constant memory."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from itertools import islice
from typing import NamedTuple
from uuid import UUID

from django.db.models import Max

from audit import leaves
from audit.models import Checkpoint, Event
from audit.sealing import Unsealable, seal
from audit.statements import Gap, Statement, Trust, hash_of, is_statement, key_of
from audit.witness import filed_head
from tenancy.signatures import public_key

MAX_FINDINGS = 20
CHECKPOINTS_A_PAGE = 50
_LAST_ID = 2**63 - 1


class Fault(StrEnum):
    ALTERED = "altered"
    REMOVED = "removed"
    REORDERED = "reordered"
    INSERTED = "inserted"
    FORGED = "forged"
    BROKEN = "broken"
    CUT = "cut"


_EVENT_FAULTS = {
    Fault.ALTERED: "was altered",
    Fault.REMOVED: "was removed",
    Fault.REORDERED: "is out of its sealed order",
    Fault.INSERTED: "was inserted among sealed events",
}


class Finding(NamedTuple):
    fault: Fault
    # The bad event. For a fault of the chain, the first that it puts in doubt, if there is one.
    event: int | None
    detail: str


@dataclass(slots=True)
class Report:
    keys: list[str]
    pinned: bool
    events: int = 0
    checkpoints: int = 0
    unsealed: int = 0
    findings: list[Finding] = field(default_factory=list)
    # What is not a fault, but limits what a pass means.
    notes: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not self.findings


def verify(
    organisation_id: UUID,
    *,
    keys: Collection[str] = (),
    exported: Statement | None = None,
    progress: Callable[[int], object] = lambda percent: None,
) -> Report:
    """Seals first. Given `keys`, it trusts no other. It stops at MAX_FINDINGS."""
    sealed = Checkpoint.objects.filter(organisation_id=organisation_id).aggregate(last=Max("through"))["last"]
    with suppress(Unsealable):  # The walk says why.
        seal(organisation_id)
    trust = Trust(organisation_id, keys or [public_key()], pinned=bool(keys))
    if filed := filed_head(organisation_id):
        trust.inherit(filed)
    walk = Walk(trust, progress)
    report = walk.report

    def findings() -> Iterator[Finding]:
        yield from walk.findings()
        if exported:
            yield from walk.compare(exported, "The exported checkpoint")
        if filed:
            yield from walk.compare(filed, "The ledger's checkpoint")

    report.findings = list(islice(findings(), MAX_FINDINGS))
    report.unsealed = walk.events.filter(id__gt=walk.reached).count() if report.passed else 0
    if walk.floor:
        report.notes.append(f"Retention removed the events up to {walk.floor}, and a checkpoint says so.")
    if not filed:
        report.notes.append("The ledger has no checkpoint, so only an exported one can show a cut-off tail.")
    report.notes += [
        f"Earlier checkpoints may be signed by the key {key}, which the server used before."
        for key in trust.keys
        if key not in report.keys
    ]
    if fresh := walk.events.filter(id__gt=sealed or 0, id__lte=walk.reached).count():
        report.notes.append(
            f"The newest {fresh:,} event(s) were sealed only now, so an earlier change to them doesn't show."
        )
    return report


class Walk:
    """From the oldest checkpoint to the newest. Sealing and trimming may go on meanwhile."""

    def __init__(self, trust: Trust, progress: Callable[[int], object] = lambda percent: None) -> None:
        self.trust, self.progress = trust, progress
        self.report = Report(trust.given, trust.pinned)
        self.rows = Checkpoint.objects.filter(organisation_id=trust.organisation_id).order_by("number")
        self.events = Event.objects.filter(organisation_id=trust.organisation_id).order_by("id")
        self.floor = self.reached = 0
        self._stream: Iterator[tuple[int, bytes]] = iter(())
        self._next: tuple[int, bytes] | None = None

    def findings(self, *, through: int = _LAST_ID) -> Iterator[Finding]:
        # Before any event is read: what a later checkpoint seals may not have committed by then.
        last = self.rows.values_list("number", flat=True).last() or 0
        head = self._refresh_floor()
        for key in self.events.filter(id__lte=self.floor).values_list("id", flat=True)[:MAX_FINDINGS]:
            yield _about(key, Fault.INSERTED)
        self._stream = leaves.hashes(self.trust.organisation_id, self.floor, _LAST_ID)
        self._next = next(self._stream, None)
        previous: Statement | None = None
        after_forgery = False
        for row in self._checkpoints(last, head):
            if not self.trust.accepts_row(row):
                if not after_forgery:
                    yield self._in_doubt(Fault.FORGED, _why_forged(row, self.trust))
                after_forgery = True
                continue
            if row.after >= through:
                return
            linked = row.statement["previous"] == (hash_of(previous) if previous else "")
            if not (linked or after_forgery or self._was_trimmed(row.after + 1)):
                yield self._in_doubt(Fault.BROKEN, f"Checkpoints before number {row.number} are missing.")
            yield from self._gap(row.statement, previous)
            yield from self._events_of(row)
            previous, after_forgery, self.reached = row.statement, False, row.through
            self.report.checkpoints += 1

    def compare(self, statement: Statement, name: str) -> Iterator[Finding]:
        """After the walk: a checkpoint that was kept elsewhere must be in the chain, or be accounted for."""
        name = f"{name}, number {statement['number']},"
        row = self.rows.filter(number__gte=statement["number"]).first()
        found = row.statement if row and self.trust.accepts_row(row) else None
        if not self.trust.accepts(statement):
            yield Finding(Fault.FORGED, None, f"{name} is signed by an untrusted key, {key_of(statement)}.")
        elif found and hash_of(found) == hash_of(statement):
            self.report.notes.append(f"{name} is in the chain.")
        elif found and found["gap"] == Gap.RESTORE and found["number"] > statement["number"]:
            self.report.notes.append(f"{name} was lost in the restore of {_when(found)}.")
        elif row == self.rows.first() and self._was_trimmed(statement["through"] + 1):
            self.report.notes.append(f"{name} seals only events that retention has since removed.")
        else:
            sealed = f"It sealed the events up to {statement['through']} on {_when(statement)}"
            yield Finding(Fault.CUT, None, f"{name} is not in the chain. {sealed}: the log was cut off.")

    def _checkpoints(self, last: int, head: Statement | None) -> Iterator[Checkpoint]:
        rows = self.rows.filter(number__lte=last)
        page = list(rows[:CHECKPOINTS_A_PAGE])
        while page:
            yield from page
            if head and head["through"] > self.floor:
                self.progress(100 * max(0, self.reached - self.floor) // (head["through"] - self.floor))
            page = list(rows.filter(number__gt=page[-1].number)[:CHECKPOINTS_A_PAGE])

    def _gap(self, statement: Statement, previous: Statement | None) -> Iterator[Finding]:
        if not statement["gap"]:
            return
        lost = f"at least {statement['lost']:,} sealed event(s)"
        lost += f" from after {_when(previous)}" if previous else ""
        if statement["gap"] == Gap.RESTORE:
            self.report.notes.append(f"The database was restored on {_when(statement)}, which lost {lost}.")
        else:
            detail = f"The log was cut off after event {statement['after']}, and no restore explains it."
            yield Finding(Fault.CUT, None, f"{detail} On {_when(statement)} it lacked {lost}.")

    def _events_of(self, row: Checkpoint) -> Iterator[Finding]:
        found = {}
        while self._next and self._next[0] <= row.through:
            if self._next[0] > row.after:
                found[self._next[0]] = self._next[1]
            self._next = next(self._stream, None)
        self.report.events += len(found)
        sealed = dict(leaves.LEAF.iter_unpack(row.leaves))
        if found == sealed:
            return
        self._refresh_floor()
        moved = {digest for key, digest in found.items() if sealed.get(key) != digest}
        displaced = {digest for key, digest in sealed.items() if found.get(key) != digest}
        for key in sorted(found.keys() | sealed.keys()):
            was, now = sealed.get(key), found.get(key)
            if was == now or key <= self.floor:
                continue
            if was in moved or now in displaced:
                yield _about(key, Fault.REORDERED)
            else:
                yield _about(key, Fault.ALTERED if was and now else Fault.REMOVED if was else Fault.INSERTED)

    def _refresh_floor(self) -> Statement | None:
        """Only a signed checkpoint can say that events were trimmed."""
        head = self.trust.head()
        self.floor = max(self.floor, head["trimmed_through"] if head else 0)
        return head

    def _was_trimmed(self, event_id: int) -> bool:
        self._refresh_floor()
        return event_id <= self.floor

    def _in_doubt(self, fault: Fault, detail: str) -> Finding:
        first = self.events.filter(id__gt=self.reached).values_list("id", flat=True).first()
        return Finding(fault, first, f"{detail} Event {first} is the first in doubt." if first else detail)


def _about(event_id: int, fault: Fault) -> Finding:
    return Finding(fault, event_id, f"Event {event_id} {_EVENT_FAULTS[fault]}.")


def _why_forged(row: Checkpoint, trust: Trust) -> str:
    if is_statement(row.statement) and key_of(row.statement) not in trust.keys:
        return f"Checkpoint {row.number} is signed by an untrusted key, {key_of(row.statement)}."
    return f"Checkpoint {row.number} doesn't match its signature."


def _when(statement: Statement) -> str:
    return f"{datetime.fromisoformat(statement['sealed_at']):%Y-%m-%d at %H:%M} UTC"
