from accounts.models import Principal
from memory.api.shapes import Shape
from memory.models import Checkpoint, Persona
from memory.personas.files import Entry, File


def persona_shape(persona: Persona) -> Shape:
    return {"id": persona.public_id, "name": persona.name, "created_at": persona.principal.created_at}


def entry_shape(entry: Entry) -> Shape:
    names = ("path", "pinned", "size", "version", "updated_at")
    return {"id": entry.public_id, **{name: getattr(entry, name) for name in names}}


def file_shape(file: File) -> Shape:
    return {**entry_shape(file), "text": file.text}


def checkpoint_shape(checkpoint: Checkpoint) -> Shape:
    return {"id": checkpoint.public_id, "name": checkpoint.name, "created_at": checkpoint.created_at}


def manager_shape(manager: Principal) -> Shape:
    return {"id": manager.public_id, "user_id": manager.external_id}


def whole_list(items: list[Shape]) -> Shape:
    """For lists that a limit keeps short enough for one page."""
    return {"items": items, "next": None}
