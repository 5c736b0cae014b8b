"""A persona's past, for its managers: the versions of its files, and named checkpoints."""

from uuid import UUID

from django.db.models import QuerySet

from accounts.callers import Caller, Right
from accounts.principals import changing
from audit import log as audit
from memory.models import Checkpoint, Version
from memory.personas.events import PersonaEvent
from memory.personas.files import require_persona, visible_files
from tenancy.errors import Invalid, Refused
from tenancy.lookups import first_or_not_found

MAX_CHECKPOINTS = 200


def file_versions(caller: Caller) -> QuerySet[Version]:
    """Of every file that is not forgotten. Call it in the owner's scope."""
    require_persona(caller, Right.INSPECT)
    return Version.objects.filter(memory__in=visible_files(caller).values("memory"))


def checkpoints_of(caller: Caller) -> QuerySet[Checkpoint]:
    """Call it in the owner's scope."""
    require_persona(caller, Right.INSPECT)
    return Checkpoint.objects.order_by("-created_at")


def access_checkpoint(caller: Caller, checkpoint_id: UUID) -> Checkpoint:
    return first_or_not_found(checkpoints_of(caller).filter(id=checkpoint_id))


def name_checkpoint(caller: Caller, name: str) -> Checkpoint:
    """Under the lock, so that every write is wholly before it or after it."""
    require_persona(caller, Right.CHANGE_SETTINGS)
    with changing(caller):
        if Checkpoint.objects.filter(name=name).exists():
            raise Invalid.field("name", "Another checkpoint has this name.")
        if Checkpoint.objects.count() >= MAX_CHECKPOINTS:
            raise Refused(f"A persona can have {MAX_CHECKPOINTS} checkpoints. Remove one first.")
        checkpoint = Checkpoint.objects.create(name=name)
        _log(PersonaEvent.CHECKPOINT_NAMED, caller, checkpoint.id)
    return checkpoint


def remove_checkpoint(caller: Caller, checkpoint_id: UUID) -> None:
    require_persona(caller, Right.CHANGE_SETTINGS)
    with changing(caller):
        access_checkpoint(caller, checkpoint_id).delete()
        _log(PersonaEvent.CHECKPOINT_REMOVED, caller, checkpoint_id)


def _log(event: PersonaEvent, caller: Caller, checkpoint_id: UUID) -> None:
    audit.record(event, actor=caller.actor, principal=caller.principal_id, subject=checkpoint_id)
