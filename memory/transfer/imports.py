"""What a person does with imports: hand a file in, look at one, and cancel it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from accounts.callers import Caller, Right
from accounts.models import Principal, Profile
from accounts.principals import changing, locked_profile, tidy_by
from audit import log as audit
from memory.access import access_import, visible_proposals
from memory.models import Evidence, Import, Proposal
from memory.models.imports import OPEN, UPLOAD_LIFETIME
from memory.transfer import uploads
from memory.transfer.endings import ImportEvent, Stop, book_next, stop, why_barred
from tenancy.errors import Forbidden, Paused, Refused, Stale
from tenancy.scope import owner_scope

MOST_OPEN = 10


def require_importer(caller: Caller) -> None:
    caller.require(Right.WRITE)
    if caller.scope is not None:
        raise Forbidden("A file can reach every scope, so a token that is bound to one can't import.")


def check_may_import(caller: Caller, profile: Profile) -> None:
    match why_barred(profile, Principal.objects.get(id=caller.principal_id)):
        case Stop.PAUSED:
            raise Paused
        case Stop() as barred:
            raise Refused(barred.label, code=barred.value)
    if Import.objects.filter(status__in=OPEN).count() >= MOST_OPEN:
        raise Refused(f"At most {MOST_OPEN} imports can wait at once.", code="too_many_imports")
    if Import.objects.filter(undo_asked_at__isnull=False, undone_at=None).exists():
        raise Stale("An import is being undone. Try again when that has finished.", code="undoing")


class Upload:
    """A file in the storage that no job knows of yet. It has a row already, so a crash can't orphan it."""

    def __init__(self, caller: Caller, imported: Import, size: int) -> None:
        self.caller, self.imported, self.size = caller, imported, size
        self.started = False

    def start(self) -> Import:
        actor = self.caller.actor
        with changing(self.caller):
            imported = access_import(self.caller, self.imported.id)
            transaction.on_commit(lambda: setattr(self, "started", imported.is_open))
            imported.size = self.size
            imported.save(update_fields=["size"])
            audit.record(
                ImportEvent.STARTED,
                actor=actor,
                principal=imported.owner_id,
                subject=imported.id,
                size=self.size,
            )
            if imported.is_open and not self.size:
                stop(imported, Stop.EMPTY, actor=actor)
            book_next(actor)
        return imported


@contextmanager
def uploaded(caller: Caller, file: IO[bytes]) -> Iterator[Upload]:
    """Copies the file to the storage under no lock. Unless it is started, it leaves nothing behind."""
    require_importer(caller)
    with changing(caller) as profile:
        check_may_import(caller, profile)
        imported = Import.objects.create(actor_kind=caller.actor.kind, actor_id=caller.actor.id)
        tidy_by(profile.id, imported.created_at + UPLOAD_LIFETIME)
    upload = Upload(caller, imported, file.seek(0, os.SEEK_END))
    try:
        file.seek(0)
        uploads.save(uploads.upload_path(imported), file)
        yield upload
    finally:
        if not upload.started:
            uploads.remove_files(imported.owner_id, imported.id)
            with owner_scope(imported.owner_id):
                Import.objects.filter(id=imported.id, status=Import.Status.QUEUED, size=0).delete()


def start_import(caller: Caller, file: IO[bytes]) -> Import:
    with uploaded(caller, file) as upload:
        return upload.start()


def read_import(caller: Caller, import_id: UUID) -> Import:
    with owner_scope(caller.principal_id):
        return access_import(caller, import_id)


def cancel_import(caller: Caller, import_id: UUID) -> Import:
    """Nothing more is written once this returns. It works while paused, and leaves an ended import alone."""
    require_importer(caller)
    with owner_scope(caller.principal_id):
        locked_profile()
        imported = access_import(caller, import_id)
        if imported.is_open:
            stop(imported, Stop.CANCELLED, actor=caller.actor)
    return imported


def proposals_of(caller: Caller, imported: Import) -> QuerySet[Proposal]:
    brought = Evidence.objects.filter(import_id=imported.id, proposal__isnull=False)
    return visible_proposals(caller).filter(id__in=brought.values("proposal"))
