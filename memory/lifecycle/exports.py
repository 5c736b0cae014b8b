"""A person's copy of all that is held about them, as one JSON file."""

from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO
from uuid import UUID

import orjson
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import models
from django.utils import timezone
from pgvector.django import HalfVectorField, SparseVectorField

from accounts.callers import Caller, Right
from accounts.principals import locked_profile, tidy_by
from audit import log as audit
from audit.models import Event
from memory.access import access_export
from memory.events import MemoryEvent
from memory.jobs.queue import JobKind, enqueue, extend_lease
from memory.lifecycle.files import EXPORTS, folder_of, remove_stale_exports
from memory.lifecycle.retention.preserve import preserve_held
from memory.lifecycle.stores import IDENTITY, STORES, Store
from memory.models import Export, Job, Memory
from memory.models.exports import LIFETIME
from tenancy.errors import NotFound, Stale
from tenancy.scope import owner_scope

FORMAT, VERSION = "memsteward-export", 1
BUILD_SECONDS = 120
_NEVER_EXPORTED = (models.BinaryField, HalfVectorField, SparseVectorField)


def request_export(caller: Caller) -> Export:
    """Works while paused. It replaces the person's earlier export, so there is never more than one file."""
    caller.require(Right.EXPORT)
    with owner_scope(caller.principal_id):
        if locked_profile() is None:
            raise NotFound("Nothing is held about this person.")
        if waiting := Export.objects.filter(status=Export.Status.QUEUED).first():
            return waiting
        Export.stored.all().delete()
        export = Export.objects.create()
        audit.record(
            MemoryEvent.EXPORT_REQUESTED, actor=caller.actor, principal=export.owner_id, subject=export.id
        )
        enqueue(
            JobKind.EXPORT, export.id, organisation_id=caller.organisation_id, principal_id=export.owner_id
        )
        tidy_by(export.owner_id, export.created_at + LIFETIME)
    return export


def build_export(job: Job) -> None:
    waiting = Export.objects.filter(id=job.subject_id, status=Export.Status.QUEUED)
    if not extend_lease(job, BUILD_SECONDS):
        return
    with TemporaryFile() as draft:
        with owner_scope(job.principal_id):
            if locked_profile() is None or not waiting.exists():
                return
            # What is hidden and awaits its purge must not leave in a file.
            hidden = Memory.stored.filter(forgotten_at__isnull=False)
            preserve_held(hidden, job.organisation_id)
            hidden.delete()
        # Outside the lock, so that a large export holds up no write. A deletion meanwhile withdraws it.
        with owner_scope(job.principal_id):
            draft.writelines(_document(job.principal_id))
        with owner_scope(job.principal_id):
            if locked_profile() is not None and waiting.exists():
                name, size = f"{folder_of(EXPORTS, job.principal_id)}/{job.subject_id.hex}.json", draft.tell()
                draft.seek(0)
                waiting.update(
                    status=Export.Status.DONE, path=default_storage.save(name, File(draft)), size=size
                )
                remove_stale_exports()


def fail_export(job: Job) -> None:
    with owner_scope(job.principal_id):
        Export.objects.filter(id=job.subject_id, status=Export.Status.QUEUED).update(
            status=Export.Status.FAILED
        )


def _document(owner_id: UUID) -> Iterator[bytes]:
    """One row a line, so that no export has to fit in memory."""
    yield orjson.dumps({"format": FORMAT, "version": VERSION, "exported_at": timezone.now()})[:-1]
    sections: dict[str, models.QuerySet] = {
        store.name: store.rows(owner_id).values(*_columns(store)).order_by(_age(store))
        for store in (IDENTITY, *STORES)
        if store.exported
    }
    sections["activity"] = (
        Event.objects.filter(principal_id=owner_id)
        .values("occurred_at", "action", "actor_kind", "subject_id", "reason", "details")
        .order_by("id")
    )
    for name, rows in sections.items():
        yield f',\n"{name}":['.encode()
        for number, row in enumerate(rows.iterator()):
            yield (b",\n" if number else b"\n") + orjson.dumps(row)
        yield b"]"
    yield b"}\n"


def _columns(store: Store) -> list[str]:
    return [
        field.attname
        for field in store.model._meta.concrete_fields
        if not isinstance(field, _NEVER_EXPORTED) and field.name not in ("owner_id", *store.internal)
    ]


def _age(store: Store) -> str:
    return "created_at" if "created_at" in _columns(store) else "pk"


def open_export(caller: Caller, export_id: UUID) -> IO[bytes]:
    with owner_scope(caller.principal_id):
        # With the lock, no purge can take the file between the check and the opening.
        locked_profile()
        export = access_export(caller, export_id)
        if export.status != Export.Status.DONE:
            raise Stale(f"This export is {export.status}, so it has no file.", code=f"export_{export.status}")
        if not default_storage.exists(export.path):
            raise NotFound("This export's file is gone. Ask for a new one.")
        audit.record(
            MemoryEvent.EXPORT_DOWNLOADED, actor=caller.actor, principal=export.owner_id, subject=export.id
        )
        return default_storage.open(export.path)
