"""Bringing a restored database level with its ledger."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from uuid import UUID

from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts.models import Invitation, Organisation, SignInLink
from accounts.oauth.connections import drop_single_use_tokens
from accounts.principals import locked_profile
from audit import log as audit
from audit.sealing import Unsealable, seal
from audit.witness import copy_heads
from ledger import reader, writer
from ledger.files import Ledger
from ledger.models import Entry, Installation
from ledger.spares import destroy_erased_spares
from memory.jobs import runner
from memory.jobs.queue import JobKind, kinds_in
from memory.lifecycle.case_files import remove_unknown_case_files
from memory.lifecycle.files import EXPORTS, UPLOADS, files_under, remove_stale_exports
from memory.models import Job
from memory.recovery.handlers import HANDLERS
from memory.transfer.uploads import remove_stale_uploads
from tenancy.actor import Actor
from tenancy.scope import owner_scope

Say = Callable[[str], object]

WAYS_OUT = (
    "Without it, whatever was deleted, paused or revoked since the backup would come back. "
    "Pass --ledger FOLDER to {command} to name a copy, or --without-ledger to accept that."
)


class RecoveryEvent(StrEnum):
    BACKED_UP = "backup.made"
    RESTORED = "backup.restored"
    REPLAYED = "ledger.replayed"


def log_everywhere(event: RecoveryEvent, **details: audit.Detail) -> None:
    with transaction.atomic():
        for organisation_id in Organisation.objects.values_list("id", flat=True):
            audit.record(event, actor=Actor.operator(organisation_id), reason="", **details)  # type: ignore[arg-type]


def require_ledger(ledger: Ledger, batches: list[str], command: str, *, lost: int = 0) -> None:
    trouble = reader.why_missing(ledger)
    if trouble is None and lost:
        trouble = f"The ledger in {ledger.place} is an old or partial copy: it lacks {lost} known file(s)."
    if trouble is None and (batch := next(reader.unreadable(ledger, batches), None)):
        trouble = f"The file {batch} of the ledger in {ledger.place} is damaged, or from a newer version."
    if trouble:
        raise CommandError(f"{trouble} {WAYS_OUT.format(command=command)}")


def adopt(source: Ledger) -> None:
    """Copy what is readable of a ledger into this installation's storage."""
    target = Ledger(source.installation)
    batches = source.batches()
    for batch in sorted(set(batches) - set(reader.unreadable(source, batches))):
        target.write(batch, source.read(batch))
    for spare in set(source.spares()) - set(target.spares()):
        target.write_spare(*spare, source.read_spare(*spare) or b"")
    copy_heads(source, target)
    target.begin()


def replay_if_behind(say: Say) -> None:
    """Before serving. Does nothing to a database that was never restored."""
    ledger = writer.own_ledger()
    known, now = Installation.objects.get().lineage, reader.lineage()
    behind, lost = reader.compare(ledger)
    if behind or known not in ("", now):
        replay(say)
        return
    Installation.objects.update(lineage=now)
    if trouble := reader.why_missing(ledger) or (lost and f"The ledger in {ledger.place} has lost files."):
        say(
            f"Warning: {trouble} All machines must share one file storage. If the ledger is gone for good, "
            "`memsteward replay-ledger --without-ledger` writes it again from the database."
        )


def replay(say: Say, *, without_ledger: bool = False) -> None:
    """Every handler is idempotent, so a replay that was cut short only needs running again."""
    ledger = writer.own_ledger()
    behind, lost = reader.compare(ledger)
    if not without_ledger:
        require_ledger(ledger, behind, "`memsteward replay-ledger`", lost=len(lost))
    skipped = set(reader.unreadable(ledger, behind)) if without_ledger else set()
    # Which of them were ended or used up since the backup is unknown.
    Session.objects.all().delete()
    SignInLink.objects.all().delete()
    Invitation.objects.all().delete()
    drop_single_use_tokens()

    remove_unknown_case_files()
    counts: Counter[str] = Counter()
    for batch in behind:
        if batch not in skipped:
            counts.update(_apply(reader.read_batch(ledger, batch)))
    _finish_deletions()
    _remove_unknown_files(EXPORTS, remove_stale_exports)
    _remove_unknown_files(UPLOADS, remove_stale_uploads)
    destroy_erased_spares(ledger)

    for batch in skipped:
        ledger.set_aside(batch)
    for batch in lost:
        writer.write_batch(ledger, batch)
    ledger.begin()
    log_everywhere(RecoveryEvent.REPLAYED, entries=counts.total(), without_ledger=without_ledger)
    for organisation_id in Organisation.objects.values_list("id", flat=True):
        with suppress(Unsealable):  # Verification reports it, and deletions must not wait for that.
            seal(organisation_id, restored=True)
    Installation.objects.update(lineage=reader.lineage())
    kinds = "".join(f", {count} {kind}" for kind, count in sorted(counts.items()))
    say(f"Replayed the ledger: {counts.total()} in all{kinds}. Sessions, links and invitations have ended.")
    if without_ledger:
        say("Warning: what the ledger lacked was not replayed, so deleted data may be back.")


def _apply(entries: list[Entry]) -> list[str]:
    with writer.replaying():
        for entry in entries:
            if Organisation.objects.filter(id=entry.organisation_id).exists():
                HANDLERS[entry.kind](entry, Actor.system(entry.organisation_id))
    Entry.objects.bulk_create(entries, ignore_conflicts=True, batch_size=1_000)
    return [entry.kind for entry in entries]


def _finish_deletions() -> None:
    """No worker is running. A queued turn may hold deleted words too, until it has been read and refused."""
    deleting = kinds_in("deletions")
    owed = Job.objects.filter(
        Q(kind__in=deleting) | Q(kind=JobKind.EXTRACT, principal_id__in=Entry.objects.values("principal_id")),
        parked_at=None,
    )
    owed.update(run_after=timezone.now())  # The workers that held them are gone.
    tried: set[UUID] = set()
    while jobs := [job for job in owed.order_by("created_at") if job.id not in tried]:
        for job in jobs:
            tried.add(job.id)
            runner.run(job.principal_id, job.id)


def _remove_unknown_files(kind: str, remove_stale: Callable[[], None]) -> None:
    """One made after the backup has no row any more, so no deletion or expiry would ever reach it."""
    for owner in {path.split("/")[1] for path in files_under(kind) if path.count("/") > 1}:
        with owner_scope(UUID(owner)):
            locked_profile()
            remove_stale()
