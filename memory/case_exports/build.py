"""The worker's part: reading the custodians a batch at a time, and storing the zip."""

from collections import Counter
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO, Any
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.encryption import decrypt
from accounts.models import Principal
from audit import log as audit
from memory.case_exports.archive import Archive, digest_of, writing_archive
from memory.jobs.queue import extend_lease
from memory.lifecycle.case_files import ExportEvent, end_exports, narrow_copies, path_of, remove_ended_files
from memory.lifecycle.case_records import Covered, Record
from memory.lifecycle.discovery import custodians_of
from memory.models import CaseExport, Job
from memory.models.case_exports import AWAITED
from policies.cases.holds import wait_for_deletions
from policies.models import Case
from tenancy.actor import Actor
from tenancy.ids import public_id
from tenancy.scope import owner_scope

FORMAT = "memsteward-case-export/1"
BATCH = 500
# For one batch, and for closing and storing the file.
BATCH_SECONDS, STORE_SECONDS = 60, 600


class _Stop(Exception):
    """The export has been withdrawn, or another worker has taken it over."""


def build_case_export(job: Job) -> None:
    """A killed worker's successor starts again, since the draft has no name to be found by."""
    with transaction.atomic():
        # A deletion has then either committed, or will see that this export must be withdrawn.
        wait_for_deletions(job.organisation_id)
        export = _awaited(job).select_for_update().first()
        if export is None:
            return
        export.state, export.copies_of = CaseExport.State.RUNNING, export.custodians
        export.save()
    query = decrypt(export.query, export.public_id)
    if query is None:
        fail_case_export(job)
        return
    try:
        with TemporaryFile() as draft:
            with writing_archive(draft) as archive:
                counts = _fill(archive, job, export, query)
            _store(draft, job, export, counts)
    except _Stop:
        return


def fail_case_export(job: Job) -> None:
    with transaction.atomic():
        end_exports(_awaited(job), CaseExport.State.FAILED)
    remove_ended_files(CaseExport.objects.filter(id=job.subject_id))


def _awaited(job: Job) -> QuerySet[CaseExport]:
    return CaseExport.objects.filter(id=job.subject_id, state__in=AWAITED)


def _carry_on(job: Job, records: int, seconds: int) -> None:
    if not (extend_lease(job, seconds) and _awaited(job).update(records=records)):
        raise _Stop


def _batches(case: Case, owner_id: UUID, query: str) -> Iterator[list[Record]]:
    after = (UUID(int=0), 0)
    while True:
        with owner_scope(owner_id):
            batch = Covered(case, query).following(after, BATCH)
        yield batch
        if len(batch) < BATCH:
            return
        after = (batch[-1].memory_id, batch[-1].version)


def _fill(archive: Archive, job: Job, export: CaseExport, query: str) -> Counter[UUID]:
    """Returns the number of records of each custodian."""
    case, names = export.case, custodians_of(export.case)
    counts: Counter[UUID] = Counter()
    states: Counter[str] = Counter()
    people: list[dict[str, Any]] = []
    for owner_id in export.custodians:
        person = public_id(Principal.PREFIX, owner_id)
        for batch in _batches(case, owner_id, query):
            for record in batch:
                archive.add(record, custodian_id=person, custodian=names[person])
            counts[owner_id] += len(batch)
            states.update(record.state for record in batch)
            _carry_on(job, archive.records, BATCH_SECONDS)
        people.append({"id": person, "user_id": names[person]})
    _carry_on(job, archive.records, STORE_SECONDS)
    archive.finish(
        {
            "format": FORMAT,
            "export": export.public_id,
            "case": {"id": case.public_id, "name": case.name, "hold": case.hold},
            "requested_by": {"kind": export.actor_kind, "id": export.actor_id and export.actor_id.hex},
            "requested_at": export.created_at,
            "finished_at": timezone.now(),
            "query": {
                "words": query,
                "custodians": people,
                "starts_on": case.starts_on,
                "ends_on": case.ends_on,
            },
            "counts": {
                "records": archive.records,
                "by_state": dict(states),
                "by_custodian": {public_id(Principal.PREFIX, key): count for key, count in counts.items()},
            },
        }
    )
    return counts


def _store(draft: IO[bytes], job: Job, export: CaseExport, counts: Counter[UUID]) -> None:
    size, path = draft.tell(), path_of(export.id)
    digest = digest_of(draft)
    draft.seek(0)
    # Under the row's lock, so that a withdrawal comes before the file or finds it.
    with transaction.atomic():
        if _awaited(job).select_for_update().first() is None:
            return
        default_storage.delete(path)  # An earlier try may have died just after saving.
        default_storage.save(path, File(draft))
        _awaited(job).update(state=CaseExport.State.DONE, query="", size=size, sha256=digest)
        narrow_copies(export, to=+counts)
        audit.record(
            ExportEvent.BUILT,
            actor=Actor.system(job.organisation_id),
            subject=export.case_id,
            export=export.id,
            records=counts.total(),
            sha256=digest,
        )
