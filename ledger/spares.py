"""Spare keys: what a replay needs for someone whom the backup never had. They are sealed by the caller.

Unlike an entry, a spare is removed by an erasure. Its name counts the erasures that came before it, so
replaying one can't remove the spare of the person as they came back.
"""

from uuid import UUID

from ledger.files import Ledger
from ledger.kinds import Kind
from ledger.models import Entry
from ledger.writer import own_ledger, storage_needed


def life_of(principal_id: UUID, *, before: Entry | None = None) -> int:
    """How often the person had been erased."""
    erasures = Entry.objects.filter(principal_id=principal_id, kind=Kind.PERSON_ERASED)
    return (erasures if before is None else erasures.filter(batch__lt=before.batch)).count()


def destroy_spares(principal_id: UUID) -> None:
    """Those from before the person's latest erasure."""
    ledger, lives = own_ledger(), life_of(principal_id)
    with storage_needed():
        for life in range(lives):
            ledger.remove_spare(principal_id, life)


def destroy_erased_spares(ledger: Ledger) -> None:
    """A copy of the ledger may have kept what an erasure removed, or have lost the erasure's entry."""
    for principal_id, life in ledger.spares():
        if life != life_of(principal_id):
            ledger.remove_spare(principal_id, life)
