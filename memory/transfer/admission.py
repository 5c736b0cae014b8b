"""An import's second step: turn each item into candidates, and put those before the gate."""

from collections import Counter
from dataclasses import dataclass, field, replace

from django.conf import settings

from accounts.models import Profile
from memory.language.budget import shares
from memory.language.change.commands import MAX_COMMANDS, commands
from memory.language.statements import statements
from memory.models import Import, Proposal, Source
from memory.reasons import Reason
from memory.recall.budget import count_tokens
from memory.transfer.endings import CHANNEL
from memory.transfer.items import Item, Kind
from memory.transfer.retractions import correct, retract
from memory.write.borrowed.screen import screen
from memory.write.candidates import Candidate, Grounding, Outcome, Provenance, Result, Worth
from memory.write.desk import Desk
from memory.write.extract import EXTRACTOR
from memory.write.gate import MIN_CONFIDENCE
from memory.write.past import Past, restore_past, without_refused_versions
from memory.write.second_thoughts import Agenda, agenda_of
from memory.write.store import write
from tenancy.scope import owner_scope


class StoreFull(Exception):
    """The item doesn't count as imported, so that a second import takes it up."""


@dataclass(slots=True)
class Results:
    """What became of a batch's candidates."""

    counts: Counter[str] = field(default_factory=Counter)
    refused: Counter[str] = field(default_factory=Counter)
    tokens_kept: int = 0

    def add(self, outcome: Outcome, *, new: bool) -> None:
        if outcome.reason == Reason.STORE_FULL:
            raise StoreFull
        if outcome.result == Result.REFUSED:
            self.refused[str(outcome.reason)] += 1
        elif new and (kept := outcome.memory or outcome.proposal):
            self.counts["memories" if outcome.memory else "proposals"] += 1
            self.tokens_kept += count_tokens(kept.text)
        else:
            self.counts["duplicates"] += 1

    def add_to(self, imported: Import) -> None:
        imported.results = dict(_summed(imported.results, self.counts))
        imported.refused = dict(_summed(imported.refused, self.refused))
        imported.tokens_kept = max(0, imported.tokens_kept + self.tokens_kept)


def _summed(before: dict[str, int], more: Counter[str]) -> Counter[str]:
    total = Counter(before)
    total.update(more)
    return +total


def _provenance(imported: Import, item: Item) -> Provenance:
    return Provenance(
        CHANNEL,
        occurred_at=item.said_at,
        received_at=imported.created_at,
        turn_id=item.turn_id,
        conversation_id=item.conversation_id,
        extractor=EXTRACTOR if item.kind == Kind.MESSAGE else "",
        import_id=imported.id,
    )


def agenda_for(imported: Import, profile: Profile, item: Item) -> Agenda:
    """The slow reading, which needs no lock. Only the built-in extractor: no history goes to a provider."""
    grounding = Grounding.QUOTED if item.verified else Grounding.UNCHECKED
    blank = Candidate("", Source.IMPORTED, grounding, _provenance(imported, item), scope=item.scope)
    if item.kind != Kind.MESSAGE:
        return Agenda([], [_ready_made(blank, item)], [])
    with owner_scope(imported.owner_id):
        own = screen(profile, item.text, received_at=item.said_at).own
    candidates = [
        replace(
            blank,
            text=statement.text,
            quote=statement.quote,
            expires_at=statement.expires_at,
            worth=Worth.SETTLED if statement.explicit else Worth.UNKNOWN,
            confidence=1.0 if statement.explicit else None,
        )
        for statement in statements(own, item.said_at, shares([own])[0])
    ]
    if len(candidates) > settings.MAX_CANDIDATES:
        candidates.sort(key=lambda candidate: candidate.worth != Worth.SETTLED)
    return agenda_of(candidates[: settings.MAX_CANDIDATES], list(commands(own))[:MAX_COMMANDS])


def _ready_made(blank: Candidate, item: Item) -> Candidate:
    restored = item.kind == Kind.MEMORY
    return replace(
        blank,
        text=item.text,
        type=item.type,
        pinned=item.pinned,
        expires_at=item.expires_at,
        from_user=item.kind != Kind.SUGGESTION,
        worth=Worth.SETTLED if restored else Worth.CLAIMED,
        confidence=max(item.confidence or 1.0, MIN_CONFIDENCE) if restored else None,
        restored=restored,
    )


def admit(desk: Desk, imported: Import, item: Item, agenda: Agenda, results: Results) -> None:
    """Hold the owner's lock. The order is that of a live turn."""
    provenance = _provenance(imported, item)
    for command in agenda.commands:
        outcomes, removed = retract(desk, provenance, item, command)
        for outcome in outcomes:
            results.add(outcome, new=outcome.result != Result.MERGED)
        for gone in removed:
            results.counts["proposals" if isinstance(gone, Proposal) else "memories"] -= 1
            results.counts["retracted"] += 1
            results.tokens_kept -= count_tokens(gone.text)
    for candidate in agenda.candidates:
        outcome = write(desk, candidate)
        new = outcome.result == Result.STORED or bool(
            outcome.proposal and outcome.proposal.evidence.count() == 1
        )
        results.add(outcome, new=new)
        if new and item.past:
            kept = _keep_past(desk, outcome, candidate, item.past)
            results.counts["versions_left_out"] += len(item.past["versions"]) - kept
    for correction in agenda.own_corrections:
        for outcome in correct(desk, provenance, correction, item.turn_id):
            results.add(outcome, new=outcome.result != Result.MERGED)


def _keep_past(desk: Desk, outcome: Outcome, candidate: Candidate, past: Past) -> int:
    """Returns how many of the earlier versions are kept."""
    if outcome.memory:
        return restore_past(desk, outcome.memory, candidate, past)
    assert outcome.proposal is not None
    outcome.proposal.past = passing = without_refused_versions(desk, candidate, past)
    outcome.proposal.save(update_fields=["past"])
    return len(passing["versions"])
