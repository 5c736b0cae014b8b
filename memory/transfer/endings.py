"""The ways in which an import ends, each of which removes its files."""

from enum import StrEnum

from django.db import models
from django.utils import timezone

from accounts.models import Principal, Profile
from audit import log as audit
from memory.jobs.queue import JobKind, enqueue
from memory.models import Import
from memory.models.imports import OPEN, UPLOAD_LIFETIME
from memory.transfer.uploads import remove_files, remove_stale_uploads
from memory.write.intake import barred_by_policy
from tenancy.actor import Actor

CHANNEL = "import"


class ImportEvent(StrEnum):
    STARTED = "import.started"
    FINISHED = "import.finished"
    STOPPED = "import.stopped"
    UNDO_ASKED = "import.undo_asked"
    UNDONE = "import.undone"


class Stop(models.TextChoices):
    """Why an import ended early. A file that can't be read gives a code and words of its own."""

    CANCELLED = "cancelled", "It was cancelled."
    PAUSED = "paused", "Memory was paused. Resume it, then import the file again for the rest."
    MEMORY_OFF = "memory_off", "The organisation has turned memory off."
    BLOCKED_CHANNEL = "blocked_channel", "The organisation allows no memories from imports."
    DEACTIVATED = "deactivated", "This person has been deactivated."
    STORE_FULL = (
        "store_full",
        "The limit on memories was reached. Delete some, then import the file again for the rest.",
    )
    EMPTY = "empty", "The file is empty."
    EXPIRED = "expired", "It didn't finish within a day. Import the file again for the rest."
    UPLOAD_LOST = "upload_lost", "The server no longer has the upload. Import the file again for the rest."
    INTERNAL_ERROR = "internal_error", "A fault on the server stopped it. Import the file again for the rest."


def why_barred(profile: Profile, principal: Principal) -> Stop | None:
    """Why nothing may be imported for this person just now, if so."""
    if principal.deactivated_at is not None:
        return Stop.DEACTIVATED
    if profile.is_paused:
        return Stop.PAUSED
    reason = barred_by_policy(principal.organisation_id, principal.id, CHANNEL)
    return Stop(reason.value) if reason else None


def why_stopped(profile: Profile, imported: Import) -> Stop | None:
    """A pause that came and went counts too, so that resuming never back-fills."""
    began = imported.created_at.timestamp()
    if any(start >= began for start, _ in profile.pauses + profile.admin_pauses):
        return Stop.PAUSED
    return why_barred(profile, Principal.objects.get(id=profile.id))


def finish(imported: Import, *, actor: Actor) -> None:
    imported.status, imported.progress = Import.Status.DONE, 100
    _close(imported, ImportEvent.FINISHED, actor)


def stop(imported: Import, why: Stop, *, actor: Actor) -> None:
    fail(imported, why.value, why.label, actor=actor)


def fail(imported: Import, code: str, detail: str, *, actor: Actor) -> None:
    """What it has written so far stays, until it is undone."""
    imported.status, imported.code, imported.detail = Import.Status.FAILED, code, detail
    _close(imported, ImportEvent.STOPPED, actor)


def _close(imported: Import, event: ImportEvent, actor: Actor) -> None:
    """Hold the owner's lock. The files go before the commit, so no ended import is ever seen with any."""
    imported.finished_at = timezone.now()
    imported.save()
    audit.record(
        event,
        actor=actor,
        principal=imported.owner_id,
        subject=imported.id,
        reason=imported.code,
        format=imported.format,
        items=imported.items_done,
    )
    book_next(actor)
    remove_files(imported.owner_id, imported.id)


def book_next(actor: Actor) -> None:
    """One person's imports run in turn, so that what two files share belongs to the first alone."""
    if first := Import.objects.filter(status__in=OPEN, size__gt=0).order_by("created_at").first():
        enqueue(JobKind.IMPORT, first.id, organisation_id=actor.organisation_id, principal_id=first.owner_id)


def stop_overdue(actor: Actor) -> None:
    for imported in Import.objects.filter(status__in=OPEN, created_at__lte=timezone.now() - UPLOAD_LIFETIME):
        stop(imported, Stop.EXPIRED, actor=actor)
    remove_stale_uploads()
