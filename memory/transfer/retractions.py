"""An old chat's "forget that…" and "actually, it's…". They were said to another assistant, about what it had
been told, so they reach only what the same import brought, and they bar nothing from being said again."""

from typing import NamedTuple
from uuid import UUID

from django.db.models import Q

from memory.language.change.claims import claim_of
from memory.language.change.commands import Correction, Forget
from memory.language.change.values import corrected
from memory.models import Evidence, Memory, Proposal
from memory.transfer.items import Item
from memory.transfer.removal import backed_only_by, drop_proposals, proposed_only_by, take_out
from memory.write.candidates import Outcome, Provenance
from memory.write.desk import Desk
from memory.write.obey import reword_each, rewordings, says, targets_of

REASON = "asked_in_import"


class Retraction(NamedTuple):
    written: list[Outcome]
    removed: list[Memory | Proposal]


def retract(desk: Desk, provenance: Provenance, item: Item, command: Forget | Correction) -> Retraction:
    assert provenance.import_id is not None
    if isinstance(command, Correction):
        return Retraction(correct(desk, provenance, command, item.follows), [])
    memories, proposals = _meant(provenance.import_id, item, command)
    removed = take_out(provenance.import_id, memories, actor=desk.actor, reason=REASON, restore=False)
    drop_proposals([each.id for each in proposals], desk.actor)
    return Retraction([], [*(each for each in removed if each.merged_into_id is None), *proposals])


def _meant(import_id: UUID, item: Item, command: Forget) -> tuple[list[Memory], list[Proposal]]:
    visible = Q(scope=item.scope) | Q(scope=None)
    memories, proposals = (
        backed_only_by(import_id).filter(visible),
        proposed_only_by(import_id).filter(visible),
    )
    if command.target:
        clear, _ = targets_of(command, memories)
        target = claim_of(command.target)
        return (
            list(memories.filter(id__in=[each.merged_into_id or each.id for each in clear])),
            [each for each in proposals if says(target, each.text)] if command.stated else [],
        )
    if command.follows or item.follows is None:
        return [], []
    # A live turn would ask. Here the cost of a wrong guess is only that one fact isn't imported.
    said = Evidence.objects.filter(import_id=import_id, turn_id=item.follows)
    return (
        list(memories.filter(id__in=said.values("memory"))),
        list(proposals.filter(id__in=said.values("proposal"))),
    )


def correct(desk: Desk, provenance: Provenance, command: Correction, turn_id: str | None) -> list[Outcome]:
    """Of what one message brought. If it isn't clear which memory is meant, the new wording is proposed."""
    assert provenance.import_id is not None
    said = Evidence.objects.filter(import_id=provenance.import_id, turn_id=turn_id or "")
    memories = backed_only_by(provenance.import_id) & Memory.objects.active()
    found = rewordings(memories.filter(id__in=said.values("memory")), command)
    plain = (
        turn_id == provenance.turn_id or command.wrong or not corrected(command.follows, command.right, None)
    )
    return reword_each(desk, provenance, command, found, sure=len(found) == 1 and bool(plain))
