"""Recording, outside the database, what a restore must not undo.

An entry is a row that commits with its change, and is copied to a file before the action returns. So the
ledger never holds a change that rolled back, and if the process dies in between, the sweep copies it.
"""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TypeAlias
from uuid import UUID

from django.db import connection, transaction
from django.utils import timezone

from ledger.files import Ledger, new_batch
from ledger.kinds import Kind
from ledger.models import Entry, Installation
from tenancy.errors import Unavailable

logger = logging.getLogger(__name__)

Fact: TypeAlias = "str | int | float | bool | bytes | memoryview | UUID | datetime | Sequence[Fact] | None"

# By then the process that committed an entry has written it, or never will.
LEFT_BEHIND_AFTER = timedelta(seconds=2)
_CODE = re.compile(r"[a-z0-9_.:-]{0,128}")
_replaying: ContextVar[bool] = ContextVar("replaying", default=False)


class LedgerUnavailable(Unavailable):
    code = "ledger_unavailable"
    detail = "The file storage can't be written, so this could not be recorded safely. Try again shortly."


def own_ledger() -> Ledger:
    installation, created = Installation.objects.get_or_create(id=True)
    ledger = Ledger(installation.name)
    if created:
        with storage_needed():
            ledger.begin()
    return ledger


def record(
    kind: Kind,
    *,
    organisation: UUID,
    principal: UUID | None = None,
    subject: UUID | None = None,
    **facts: Fact,
) -> None:
    """Call this in the transaction of the change. Bytes and ids are kept as hex, times as Unix time."""
    if is_replaying():
        return
    if not connection.in_atomic_block:
        raise RuntimeError("A ledger entry must commit together with its change.")
    Entry.objects.create(
        batch=_batch_of_transaction(),
        kind=kind,
        organisation_id=organisation,
        principal_id=principal,
        subject_id=subject,
        facts={name: _plain(value) for name, value in facts.items()},
    )


def is_replaying() -> bool:
    return _replaying.get()


@contextmanager
def replaying() -> Iterator[None]:
    """Replay calls the ordinary actions, whose entries the ledger already has."""
    token = _replaying.set(True)
    try:
        yield
    finally:
        _replaying.reset(token)


def write_left_behind(*, older_than: timedelta = LEFT_BEHIND_AFTER) -> None:
    unwritten = Entry.objects.filter(written=False, at__lte=timezone.now() - older_than)
    for batch in unwritten.values_list("batch", flat=True).distinct():
        write_batch(own_ledger(), batch)


def write_owed(principal_id: UUID) -> None:
    """Before repeating an earlier answer: its change may have committed without reaching the ledger."""
    for batch in set(
        Entry.objects.filter(written=False, principal_id=principal_id).values_list("batch", flat=True)
    ):
        write_batch(own_ledger(), batch)


def write_batch(ledger: Ledger, batch: str) -> None:
    rows = Entry.objects.filter(batch=batch)
    entries = list(rows.order_by("at"))
    with storage_needed():
        ledger.write(batch, entries)
    rows.update(written=True)


@dataclass(frozen=True)
class _AfterCommit:
    ledger: Ledger
    batch: str

    def __call__(self) -> None:
        write_batch(self.ledger, self.batch)


def _batch_of_transaction() -> str:
    """One file a transaction, however many memories it deletes."""
    for _, callback, _ in connection.run_on_commit:
        if isinstance(callback, _AfterCommit):
            return callback.batch
    ledger = own_ledger()
    # A storage that is down is found out now, while the change can still roll back.
    with storage_needed():
        ledger.probe()
    with connection.cursor() as cursor:
        cursor.execute("SELECT clock_timestamp()")  # Machines' own clocks may disagree about the order.
        batch = new_batch(cursor.fetchone()[0].astimezone(UTC))
    transaction.on_commit(_AfterCommit(ledger, batch))
    return batch


@contextmanager
def storage_needed() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each storage backend has exceptions of its own.
        logger.error("The ledger can't be written to the file storage (%s)", type(error).__name__)
        raise LedgerUnavailable from error


def _plain(value: Fact) -> object:
    if isinstance(value, bytes | memoryview):
        return value.hex()
    if isinstance(value, UUID):
        return value.hex
    if isinstance(value, datetime):
        return value.timestamp()
    if isinstance(value, str):
        if not _CODE.fullmatch(value):
            raise ValueError("The ledger holds codes, never text.")
        return str(value)
    return [_plain(item) for item in value] if isinstance(value, Sequence) else value
