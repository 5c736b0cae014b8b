"""Giving back the place that a quarantined memory took from another, and taking it again on a restore."""

from collections.abc import Collection, Iterator
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from accounts.models import Principal
from memory.incidents.events import REASON
from memory.models import Memory, StandIn, Status
from memory.write import chains
from tenancy.actor import Actor
from tenancy.scope import current_owner


def bring_back_displaced(actor: Actor) -> None:
    """For all of the owner's quarantined memories. Hold their lock. A second run finds nothing to do."""
    suspects = Memory.objects.filter(state=Status.QUARANTINED)
    displaced = Memory.objects.filter(state=Status.SUPERSEDED).filter(
        Q(superseded_by__in=suspects.values("id")) | Q(merged_into__in=suspects.values("id"))
    )
    if not displaced.exists():
        return
    leading = set(_leading())
    returned = []
    for memory in displaced.order_by("-stated_at"):
        suspect_id, merged = memory.merged_into_id or memory.superseded_by, memory.merged_into_id is not None
        twins = Memory.objects.active().filter(fingerprint=memory.fingerprint, scope=memory.scope)
        if suspect_id in leading and not twins.exists():
            chains.reinstate(memory, actor=actor, reason=REASON, vouch=False)
            StandIn.objects.create(
                memory_id=memory.id, suspect_id=suspect_id, merged=merged, created_at=memory.updated_at
            )
            returned.append(memory.id)
        elif merged:
            # It stays out of use, but must not be purged along with the suspect.
            chains.detach_copy(memory)
    curate_again(returned)


def _leading() -> Iterator[UUID]:
    """Quarantined memories that would be in use, or that only such ones replaced."""
    suspects = Memory.objects.filter(state=Status.QUARANTINED).values_list("id", flat=True)
    seen: set[UUID] = set()
    reached = set(suspects.filter(superseded_at=None))
    while reached:
        yield from reached
        seen |= reached
        reached = set(suspects.filter(superseded_by__in=reached)) - seen


def displace_again(restored: Collection[UUID], actor: Actor) -> None:
    """A stand-in that has been edited or replaced since stays as it is, and the curator compares the two."""
    rows = StandIn.objects.filter(suspect_id__in=restored)
    for row in rows:
        memory = Memory.objects.filter(
            id=row.memory_id, state=Status.ACTIVE, updated_at=row.created_at
        ).first()
        suspect = Memory.objects.filter(id=row.suspect_id).first()
        if memory is None or suspect is None:
            continue
        if row.merged and suspect.state == Status.ACTIVE:
            chains.fold_into(memory, suspect, actor=actor, reason=REASON)
        else:
            chains.supersede(memory, suspect, actor=actor, reason=REASON)
    rows.delete()


def curate_again(ids: Collection[UUID]) -> None:
    """Nothing that was written meanwhile has been compared with them. A persona's files never are."""
    if Memory.objects.filter(id__in=ids, file=None, part_of=None).update(curated_at=None):
        Principal.objects.filter(id=current_owner()).update(curate_at=timezone.now())
