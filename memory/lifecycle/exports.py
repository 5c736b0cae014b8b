"""A person's copy of all that is held about them, as one file."""

from tempfile import TemporaryFile
from typing import IO
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import models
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
from memory.transfer.writers import WRITERS, Section
from tenancy.errors import NotFound, Stale
from tenancy.scope import owner_scope

BUILD_SECONDS = 120
_OF_EVENTS = ("occurred_at", "action", "actor_kind", "subject_id", "reason", "details")
_NEVER_EXPORTED = (models.BinaryField, HalfVectorField, SparseVectorField)


def request_export(caller: Caller, format: str = Export.Format.JSON) -> Export:
    """Works while paused. It replaces the person's earlier export, so there is never more than one file."""
    caller.require(Right.EXPORT)
    with owner_scope(caller.principal_id):
        if locked_profile() is None:
            raise NotFound("Nothing is held about this person.")
        if waiting := Export.objects.filter(status=Export.Status.QUEUED, format=format).first():
            return waiting
        Export.stored.all().delete()
        export = Export.objects.create(format=format)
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
            if locked_profile() is None or (export := waiting.first()) is None:
                return
            # What is hidden and awaits its purge must not leave in a file.
            hidden = Memory.stored.filter(forgotten_at__isnull=False)
            preserve_held(hidden, job.organisation_id)
            hidden.delete()
        # Outside the lock, so that a large export holds up no write. A deletion meanwhile withdraws it.
        with owner_scope(job.principal_id):
            WRITERS[export.format](_sections(job.principal_id), draft)
        with owner_scope(job.principal_id):
            if locked_profile() is not None and waiting.exists():
                name = f"{folder_of(EXPORTS, job.principal_id)}/{export.id.hex}.{export.ending}"
                size = draft.tell()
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


def _sections(owner_id: UUID) -> list[Section]:
    """Rows are fetched as they are written, so that no export has to fit in memory."""
    sections = []
    for store in (IDENTITY, *STORES):
        if store.exported:
            rows = store.rows(owner_id).values(*_columns(store)).order_by(_age(store))
            sections.append(Section(store.name, store.label, _columns(store), rows.iterator))
    events = Event.objects.filter(principal_id=owner_id).values(*_OF_EVENTS).order_by("id")
    return [*sections, Section("activity", "Activity", _OF_EVENTS, events.iterator)]


def _columns(store: Store) -> list[str]:
    return [
        field.attname
        for field in store.model._meta.concrete_fields
        if not isinstance(field, _NEVER_EXPORTED) and field.name not in ("owner_id", *store.internal)
    ]


def _age(store: Store) -> str:
    return "created_at" if "created_at" in _columns(store) else "pk"


def open_export(caller: Caller, export_id: UUID) -> tuple[IO[bytes], str]:
    """The file, and the name to save it under."""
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
        return default_storage.open(export.path), f"memsteward-export.{export.ending}"
