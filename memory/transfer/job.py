"""An import's way through a worker, in shifts, each of which can be cut short at any point."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields

from django.conf import settings

from accounts.models import Profile
from accounts.principals import locked_profile
from memory.jobs.queue import Unfinished, extend_lease
from memory.models import Import, ImportedPrint, Job
from memory.models.imports import OPEN
from memory.transfer import endings, staging
from memory.transfer.admission import Results, StoreFull, admit, agenda_for
from memory.transfer.endings import Stop
from memory.transfer.items import Item
from memory.transfer.readers.records import Unreadable
from memory.transfer.uploads import remove_files
from memory.write.desk import Desk
from memory.write.second_thoughts import Agenda
from tenancy.actor import Actor, ActorKind
from tenancy.scope import memoising, owner_scope

# After this long, someone else's import gets a turn.
SHIFT_SECONDS = 3.0
REPORT_EVERY_SECONDS = 0.5
# As many go under one hold of the owner's lock, which their live turns and deletions wait for.
CANDIDATES_A_BATCH = 4
# In per cent of the progress bar.
READING_SHARE = 20


class _Over(Exception):
    """The import has ended, or another worker has taken it over."""


def run_import(job: Job) -> None:
    deadline = time.monotonic() + SHIFT_SECONDS
    with suppress(_Over):
        with _turn_of(job) as (profile, imported):
            imported.status = Import.Status.RUNNING
        try:
            if imported.items is None:
                imported = _read_file(job, profile, imported)
            while imported.is_open:
                imported = _work_part(job, profile, imported, deadline)
        except FileNotFoundError:
            with _turn_of(job) as (_, imported):
                endings.stop(imported, Stop.UPLOAD_LOST, actor=_sender(job, imported))


def give_up_import(job: Job) -> None:
    with owner_scope(job.principal_id):
        locked_profile()
        if imported := Import.objects.filter(id=job.subject_id, status__in=OPEN).first():
            endings.stop(imported, Stop.INTERNAL_ERROR, actor=Actor.system(job.organisation_id))
    remove_files(job.principal_id, job.subject_id)


def _sender(job: Job, imported: Import) -> Actor:
    """Whoever sent the file answers for what it writes, not the worker."""
    return Actor(ActorKind(imported.actor_kind), job.organisation_id, imported.actor_id)


@contextmanager
def _turn_of(job: Job) -> Iterator[tuple[Profile, Import]]:
    """One short transaction under the owner's lock, if the import may go on. It saves the import."""
    if not extend_lease(job, settings.JOB_LEASE_SECONDS):
        raise _Over
    with owner_scope(job.principal_id):
        profile = locked_profile()
        imported = Import.objects.filter(id=job.subject_id, status__in=OPEN).first()
        if profile is not None and imported is not None:
            if (why := endings.why_stopped(profile, imported)) is None:
                yield profile, imported
                imported.save()
                return
            endings.stop(imported, why, actor=Actor.system(job.organisation_id))
    # Whoever ended it may have done so while this worker was saving a part.
    remove_files(job.principal_id, job.subject_id)
    raise _Over


def _read_file(job: Job, profile: Profile, imported: Import) -> Import:
    census, reported = staging.Census(), time.monotonic()

    def report(share: float) -> None:
        nonlocal reported
        if time.monotonic() - reported >= REPORT_EVERY_SECONDS:
            with _turn_of(job) as (_, current):
                current.format, current.progress = census.format, int(share * READING_SHARE)
            reported = time.monotonic()

    try:
        items = staging.stage(imported, profile, census, report)
    except Unreadable as unreadable:
        with _turn_of(job) as (_, imported):
            imported.format = census.format
            imported.skipped, imported.skipped_count = census.skipped, census.skipped_count
            endings.fail(imported, unreadable.code, unreadable.message, actor=_sender(job, imported))
        return imported
    with _turn_of(job) as (_, imported):
        for field in fields(census):
            setattr(imported, field.name, getattr(census, field.name))
        imported.items = items
        _advance(job, imported, 0)
    return imported


def _work_part(job: Job, profile: Profile, imported: Import, deadline: float) -> Import:
    staging.drop_used(imported)
    items = staging.rest_of_part(imported)
    while items and imported.is_open:
        # The gate reads again what the extractor has read, and does so under the lock.
        with memoising():
            batch = _prepare(imported, profile, items)
            imported = _write(job, imported.items_done, batch)
        del items[: len(batch)]
        if imported.is_open and time.monotonic() >= deadline:
            raise Unfinished
    return imported


def _known(items: list[Item]) -> set[str]:
    prints = ImportedPrint.objects.filter(fingerprint__in=[bytes.fromhex(each.fingerprint) for each in items])
    return {bytes(each).hex() for each in prints.values_list("fingerprint", flat=True)}


def _prepare(imported: Import, profile: Profile, items: list[Item]) -> list[tuple[Item, Agenda | None]]:
    """Outside the lock. An item that was imported before isn't read again."""
    with owner_scope(imported.owner_id):
        known = _known(items)
    batch: list[tuple[Item, Agenda | None]] = []
    work, until = 0, time.monotonic() + REPORT_EVERY_SECONDS
    for item in items:
        agenda = None if item.fingerprint in known else agenda_for(imported, profile, item)
        batch.append((item, agenda))
        work += len(agenda.commands) + len(agenda.candidates) if agenda else 0
        if work >= CANDIDATES_A_BATCH or time.monotonic() >= until:
            break
    return batch


def _write(job: Job, done: int, batch: list[tuple[Item, Agenda | None]]) -> Import:
    """The writes, their counts and the position commit together, so nothing is done or counted twice."""
    with _turn_of(job) as (profile, imported):
        if imported.items_done != done:
            raise _Over
        desk, results, full = Desk(profile, _sender(job, imported)), Results(), False
        known, prints, through = _known([item for item, _ in batch]), [], 0
        try:
            for item, agenda in batch:
                if agenda is None or item.fingerprint in known:
                    results.counts["repeated"] += 1
                else:
                    admit(desk, imported, item, agenda, results)
                    known.add(item.fingerprint)
                    prints.append(
                        ImportedPrint(brought_by=imported, fingerprint=bytes.fromhex(item.fingerprint))
                    )
                through += 1
        except StoreFull:
            full = True
        ImportedPrint.objects.bulk_create(prints)
        results.add_to(imported)
        _advance(job, imported, through)
        if full:
            endings.stop(imported, Stop.STORE_FULL, actor=desk.actor)
    return imported


def _advance(job: Job, imported: Import, items: int) -> None:
    assert imported.items is not None
    imported.items_done += items
    if imported.items_done < imported.items:
        imported.progress = READING_SHARE + (100 - READING_SHARE) * imported.items_done // imported.items
    else:
        endings.finish(imported, actor=_sender(job, imported))
