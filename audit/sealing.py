"""Adding checkpoints to an organisation's chain. A worker does this; writing an event never does."""

import json
import logging
from collections.abc import Collection
from datetime import datetime
from uuid import UUID

from django.db import connection, transaction
from django.utils import timezone

from audit import leaves
from audit import log as audit
from audit.events import AuditEvent
from audit.horizon import settled_through
from audit.models import Checkpoint, Event
from audit.statements import TYPE, Gap, Statement, Trust, hash_of, is_statement
from audit.witness import file_head, filed_head
from ledger.reader import lineage
from tenancy.actor import Actor
from tenancy.citus import ask, on_citus
from tenancy.errors import Stale
from tenancy.signatures import public_key, sign

logger = logging.getLogger(__name__)

EVENTS_A_CHECKPOINT = 1_000
CHECKPOINTS_A_TRANSACTION = 50

_NO_HEAD: Statement = {"number": 0, "through": 0, "total": 0, "trimmed_through": 0}
_HAS_NEWS = """(SELECT id FROM audit_event WHERE organisation_id = {0} ORDER BY id DESC LIMIT 1)
    > coalesce((SELECT max(through) FROM audit_checkpoint WHERE organisation_id = {0}), 0)"""
_UNSEALED = f"SELECT wanted FROM unnest(%s::uuid[]) AS wanted WHERE {_HAS_NEWS.format('wanted')}"  # noqa: S608
_IS_UNSEALED = f"SELECT {_HAS_NEWS.format('%s')}"


class Unsealable(Stale):
    code = "unsealable"
    detail = "Another key signed this log, and the ledger doesn't name that key. Nothing can be sealed."


class Chain:
    """The end of one organisation's chain. Make it in a transaction, which then has the chain to itself."""

    def __init__(self, organisation_id: UUID, *, restored: bool = False) -> None:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"seal {organisation_id}"]
            )
        self.organisation_id, self.lineage = organisation_id, lineage()
        self.trust = Trust(organisation_id, [public_key()])
        filed = filed_head(organisation_id)
        last = Checkpoint.objects.filter(organisation_id=organisation_id).order_by("number").last()
        if filed:
            self.trust.inherit(filed)
        elif restored and last and is_statement(last.statement):
            self.trust.inherit(last.statement)  # The operator chose this backup, and has no ledger.
        # Never build on a row that isn't signed: its claims would be carried into a statement that is.
        self.head = self.trust.head() or _NO_HEAD
        if last and not filed and self.head is _NO_HEAD:
            raise Unsealable
        self._filed = filed or _NO_HEAD
        # No number is used twice, so a checkpoint that was lost can't be mistaken for a later one.
        self._number = max(last.number if last else 0, self._filed["number"]) + 1
        transaction.on_commit(self._file)
        if filed and filed["number"] > self.head["number"]:
            self._admit_gap(Gap.RESTORE if restored or filed["lineage"] != self.lineage else Gap.CUT)

    def extend(self, through: int) -> bool:
        """Seal the next events, up to an id that is final. False if there are none."""
        row = leaves.gather(self.organisation_id, self.head["through"], through, EVENTS_A_CHECKPOINT)
        if row.leaves:
            self._append(row)
        return bool(row.leaves)

    def declare(self, **facts: object) -> None:
        """A checkpoint with no events."""
        self._append(leaves.gather(self.organisation_id, self.head["through"], 0, 0), **facts)

    def declare_trim(self, through: int) -> None:
        """Written as the role that removed the events, since Citus lets no other near their shard now."""
        row = leaves.gather(self.organisation_id, self.head["through"], 0, 0)
        self._sign(row, trimmed_through=through)
        values = (row.organisation_id, row.number, json.dumps(row.statement), row.through)
        ask(connection, "SELECT add_empty_checkpoint(%s, %s, %s, %s)", *values)

    def _admit_gap(self, gap: Gap) -> None:
        # A backup also holds events that were sealed only after it was made.
        survivors = Event.objects.filter(
            organisation_id=self.organisation_id,
            id__gt=self.head["through"],
            id__lte=self._filed["through"],
            occurred_at__lte=datetime.fromisoformat(self._filed["sealed_at"]),
        )
        lost = max(0, self._filed["total"] - self.head["total"] - survivors.count())
        self.declare(gap=gap.value, lost=lost)
        actor = Actor.system(self.organisation_id)
        audit.record(AuditEvent.GAP, actor=actor, reason=gap, events=lost, checkpoint=self.head["number"])

    def _append(self, row: Checkpoint, **facts: object) -> None:
        self._sign(row, **facts)
        row.save(force_insert=True)

    def _sign(self, row: Checkpoint, **facts: object) -> None:
        row.number, own = self._number, public_key()
        statement = {
            "type": TYPE,
            "organisation": self.organisation_id.hex,
            "sealed_at": timezone.now().isoformat(),
            "previous": "" if self.head is _NO_HEAD else hash_of(self.head),
            "total": self.head["total"] + len(row.leaves) // leaves.LEAF.size,
            "trimmed_through": self.head["trimmed_through"],
            "gap": "",
            "lost": 0,
            "lineage": self.lineage,
            "earlier_keys": {key: min(n, row.number - 1) for key, n in self.trust.keys.items() if key != own},
        }
        self.head = row.statement = sign(statement | leaves.digests(row) | facts)
        self.trust.keys |= self.head["earlier_keys"]
        self._number += 1

    def _file(self) -> None:
        if self.head["number"] > self._filed["number"]:
            file_head(self.head)


def seal(organisation_id: UUID, *, restored: bool = False) -> Statement | None:
    """Seal all that is final, and give the newest checkpoint. Call it outside a transaction."""
    through = settled_through()
    while True:
        head, more = _seal_some(organisation_id, through, restored=restored)
        if not more:
            return None if head is _NO_HEAD else head


def seal_due(organisation_ids: Collection[UUID]) -> None:
    """One round. A backlog is taken in parts, so that it holds up no other organisation."""
    if on_citus():  # It must know the organisation to find the shard.
        due = [each for each in organisation_ids if ask(connection, _IS_UNSEALED, each, each) == [(True,)]]
    else:
        due = [each for (each,) in ask(connection, _UNSEALED, list(organisation_ids))]
    through = settled_through() if due else 0
    while due:
        due = [each for each in due if _has_more_after_a_turn(each, through)]


def _has_more_after_a_turn(organisation_id: UUID, through: int) -> bool:
    try:
        return _seal_some(organisation_id, through)[1]
    except Exception:  # Whatever was done to one organisation's rows must not stop the others' sealing.
        logger.exception("The audit log of organisation %s could not be sealed", organisation_id)
        return False


def _seal_some(organisation_id: UUID, through: int, *, restored: bool = False) -> tuple[Statement, bool]:
    with transaction.atomic(durable=True):
        chain = Chain(organisation_id, restored=restored)
        more = all(chain.extend(through) for _ in range(CHECKPOINTS_A_TRANSACTION))
    return chain.head, more
