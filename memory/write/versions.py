"""Saving a memory together with what is derived from its text, and with the row for its history."""

from datetime import timedelta

from django.utils import timezone

from accounts.models import Principal
from accounts.principals import retention_due
from memory.language.change.claims import claim_of
from memory.models import Memory, Version
from memory.recall.index import index
from memory.write.borrowed.wordings import keep_wordings
from memory.write.desk import Judged
from tenancy.actor import Actor

VERSIONED = ("text", "fingerprint", "type", "category", "scope", "pinned", "expires_at")
# Long enough for a conversation or an import to end, so that the curator sees all of it at once.
CURATE_AFTER = timedelta(minutes=10)


def set_text(memory: Memory, judged: Judged) -> None:
    memory.text, memory.fingerprint = judged.candidate.text, judged.fingerprint
    memory.category = judged.facts.reading.category
    memory.categories = sorted(judged.facts.reading.categories)
    memory.attribute = claim_of(memory.text).attribute
    index(memory)


def save_version(memory: Memory, actor: Actor) -> None:
    if not memory._state.adding:
        memory.version += 1
        memory.updated_at = timezone.now()
    memory.curated_at = None
    memory.save()
    Principal.objects.filter(id=memory.owner_id, curate_at=None).update(
        curate_at=timezone.now() + CURATE_AFTER
    )
    retention_due(memory.owner_id)
    keep_wordings(memory)
    Version.objects.create(
        memory=memory,
        number=memory.version,
        created_at=memory.updated_at,
        actor_kind=actor.kind,
        actor_id=actor.id,
        **{name: getattr(memory, name) for name in VERSIONED},
    )
