"""Saving a memory together with what is derived from its text, and with the row for its history."""

from django.utils import timezone

from memory.models import Memory, Version
from memory.recall.index import index
from memory.write.borrowed.wordings import keep_wordings
from memory.write.desk import Judged
from tenancy.actor import Actor

VERSIONED = ("text", "fingerprint", "type", "category", "scope", "pinned", "expires_at")


def set_text(memory: Memory, judged: Judged) -> None:
    memory.text, memory.fingerprint = judged.candidate.text, judged.fingerprint
    memory.category = judged.facts.reading.category
    memory.categories = sorted(judged.facts.reading.categories)
    index(memory)


def save_version(memory: Memory, actor: Actor) -> None:
    if not memory._state.adding:
        memory.version += 1
        memory.updated_at = timezone.now()
    memory.save()
    keep_wordings(memory)
    Version.objects.create(
        memory=memory,
        number=memory.version,
        created_at=memory.updated_at,
        actor_kind=actor.kind,
        actor_id=actor.id,
        **{name: getattr(memory, name) for name in VERSIONED},
    )
