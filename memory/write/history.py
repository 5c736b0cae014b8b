"""A memory's history: what it replaced, then its own versions."""

from datetime import timedelta
from uuid import UUID

from django.db.models import Case, F, Q, QuerySet, Value, When
from django.db.models.functions import Least

from accounts.callers import Caller, Right
from memory.access import access_memory, versions_of
from memory.models import Version
from memory.write.chains import predecessors


def history_of(caller: Caller, memory_id: UUID) -> QuerySet[Version]:
    """Order it by `place`, which follows when things were said and not when they arrived."""
    memory = access_memory(caller, memory_id, Right.INSPECT)
    own = Q(id__in=versions_of(caller, memory_id).values("id"))
    replaced = Q(memory__in=predecessors(memory), number=F("memory__version"))
    before = Value(memory.created_at - timedelta(microseconds=1))
    return Version.objects.filter(own | replaced).annotate(
        place=Case(When(memory=memory, then="created_at"), default=Least("memory__stated_at", before)),
        superseded_at=F("memory__superseded_at"),
    )
