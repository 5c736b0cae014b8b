"""A snapshot becomes a new persona, whole or not at all. Every file passes this organisation's gate."""

from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from accounts.callers import PERSONA_RIGHTS, Caller
from accounts.models import Organisation
from audit import log as audit
from memory.models import Persona
from memory.personas.archives import about_file, read_archive
from memory.personas.events import PersonaEvent
from memory.personas.managers import MAX_NAME_CHARS, create_persona, new_persona_id
from memory.personas.slots import slot_for
from memory.personas.writing import write_file
from tenancy.actor import Actor
from tenancy.errors import Refused
from tenancy.scope import memo, owner_scope

UNNAMED = "Imported persona"


class Imported(NamedTuple):
    persona: Persona
    files: int
    skipped: int


def import_snapshot(
    actor: Actor, data: bytes, *, name: str | None = None, manager_id: UUID | None = None
) -> Imported:
    contents, persona_id = read_archive(data), new_persona_id()
    name = name or "".join(filter(str.isprintable, contents.name or "")).strip()[:MAX_NAME_CHARS] or UNNAMED
    key = Organisation.objects.get(id=actor.organisation_id).principal_id_of(persona_id)
    caller = Caller(actor, key, PERSONA_RIGHTS, persona=True)
    try:
        with slot_for(sum(len(draft.sections) for draft in contents.drafts)), owner_scope(key):
            persona = create_persona(actor, name, manager_id=manager_id, persona_id=persona_id)
            for draft in contents.drafts:
                with about_file(draft.path):
                    if problem := write_file(caller, draft.path, draft.text).problem:
                        raise problem
                # It holds the model's states for every section, which no later file needs.
                memo().clear()
            audit.record(
                PersonaEvent.SNAPSHOT_IMPORTED, actor=actor, principal=key, files=len(contents.drafts)
            )
    except Refused:
        # The gate's own event went with the persona that was never made.
        with transaction.atomic():
            audit.record(PersonaEvent.SNAPSHOT_REFUSED, actor=actor)
        raise
    return Imported(persona, len(contents.drafts), contents.skipped)
