"""Comparing a database with its ledger."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from uuid import UUID

from django.core.files.storage import FileSystemStorage
from django.db import connection

from ledger.files import FOLDER, Ledger, Unreadable
from ledger.kinds import Kind
from ledger.models import Entry, Installation

# New tables mean a dump was loaded. A new timeline means recovery to a point in time, or a failover.
_LINEAGE = """SELECT concat_ws('/', oid, %s::regclass::oid, left(pg_walfile_name(pg_current_wal_lsn()), 8))
    FROM pg_database WHERE datname = current_database()"""


def lineage() -> str:
    with connection.cursor() as cursor:
        cursor.execute(_LINEAGE, [Entry._meta.db_table])
        return str(cursor.fetchone()[0])


def ledger_at(path: Path, installation: UUID) -> Ledger:
    """A ledger on this machine's disk. The path may be its folder, the storage's, or a whole home."""
    folder = next((inner for inner in (path / "files" / FOLDER, path / FOLDER) if inner.is_dir()), path)
    return Ledger(installation, FileSystemStorage(folder.resolve().parent), folder.resolve().name)


def why_missing(ledger: Ledger) -> str | None:
    if ledger.exists():
        return None
    if ledger.others():
        return f"The ledger in {ledger.place} is another installation's, not {ledger.installation.hex}'s."
    return f"There is no ledger in {ledger.place}."


def read_batch(ledger: Ledger, batch: str) -> list[Entry]:
    entries = ledger.read(batch)
    if not {entry.kind for entry in entries} <= set(Kind):
        raise Unreadable(batch)
    return entries


def unreadable(ledger: Ledger, batches: Iterable[str]) -> Iterator[str]:
    for batch in batches:
        try:
            read_batch(ledger, batch)
        except Unreadable:
            yield batch


def compare(ledger: Ledger) -> tuple[list[str], list[str]]:
    """The batches that the database lacks, and those that the ledger has lost. Both oldest first."""
    # In this order, a batch that a running product writes meanwhile is in neither list.
    rows = Entry.objects.values_list("batch", flat=True).distinct()
    written = set(rows.filter(written=True).iterator())
    filed = set(ledger.batches())
    return sorted(filed - written - set(rows.iterator())), sorted(written - filed)


def looks_level() -> bool:
    """Cheap enough for each restart of PostgreSQL: a database that went back in time lacks the last files."""
    installation = Installation.objects.first()
    if installation is None:
        return True
    if installation.lineage not in ("", lineage()):
        return False
    latest = Ledger(installation.name).latest_batches()
    if not latest:
        return True
    return set(latest) <= set(Entry.objects.filter(batch__gte=latest[0]).values_list("batch", flat=True))


def overtaken(entry: Entry) -> bool:
    """For entries that carry a state: a database that served before its replay may know a later one."""
    same = Entry.objects.filter(
        kind=entry.kind,
        organisation_id=entry.organisation_id,
        principal_id=entry.principal_id,
        subject_id=entry.subject_id,
    )
    return same.filter(batch__gt=entry.batch).exists()
