"""Putting a whole file before the one gate, which was made for a sentence or two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import Q

from accounts.callers import Caller
from accounts.categories import SENSITIVE
from memory.language.documents import (
    category_of,
    first_injection,
    first_secret,
    mentions_in,
    without_page_ids,
)
from memory.language.reading import Reading
from memory.language.secrets import holds_secret
from memory.models import Memory, MemoryType, Source, TopicFile
from memory.personas.files import record_of
from memory.personas.slots import slot_for
from memory.reasons import Reason
from memory.recall.index import embed_ahead
from memory.write.candidates import Outcome, Provenance
from memory.write.desk import Desk, Judged
from memory.write.explicit import direct_candidate
from memory.write.gate import Facts
from memory.write.policy_gate import decide_under
from tenancy.errors import Problem
from tenancy.scope import owner_scope


@dataclass(frozen=True, slots=True)
class Inspection:
    facts: Facts
    # The main one of each section.
    categories: dict[str, str]
    # Where the writer should look. The path counts as line 0.
    lines: dict[Reason | None, int]
    source: Source = Source.USER_EXPLICIT

    def by_model(self, channel: str) -> "Inspection":
        candidate = replace(self.facts.candidate, provenance=Provenance(channel))
        return replace(self, facts=replace(self.facts, candidate=candidate), source=Source.MODEL_PROPOSED)

    def judged_at(self, desk: Desk, fingerprint: bytes) -> Judged:
        """Nobody confirms for a persona, so any file is judged as stated directly, and then labelled."""
        facts = replace(self.facts, blocked_categories=desk.policy.blocked_categories)
        labelled = replace(facts, candidate=replace(facts.candidate, source=self.source))
        return Judged(labelled, decide_under(desk.policy.rules, facts), fingerprint)

    def explain(self, refusal: Outcome) -> Problem:
        problem = refusal.problem()
        if refusal.reason == Reason.STORE_FULL:
            problem.detail = f"This persona has reached its limit of {refusal.limit:,} sections."
        elif (line := self.lines.get(refusal.reason)) is not None:
            problem.detail += f" See line {line}." if line else " See the path."
        return problem


def inspect(caller: Caller, path: str, text: str, sections: Sequence[str], *, afresh: bool) -> Inspection:
    """It also embeds the sections that are new, or with `afresh` all of them."""
    whole = record_of(path, text)
    plain = without_page_ids(whole)
    injection, secret = first_injection(whole), first_secret(plain)
    if injection or secret:
        # The refusal is certain, so the rest is not worth embedding.
        sections = sections[:1]
    known = {} if afresh else _known_categories(caller, path)
    new = [section for section in sections if section not in known]
    with slot_for(len(new)):
        categories = {section: known.get(section) or category_of(section) for section in sections}
        if not (injection or secret):
            embed_ahead(new)
    beside = (mentions_in(section) for section, category in categories.items() if category in SENSITIVE)
    reading = Reading(
        # Never an instruction, which would be in every prompt. Only `pinned` decides that.
        type=MemoryType.FACT,
        category=categories[sections[0]],
        categories=frozenset(categories.values()).union(*beside),
        has_content=True,
        injection=injection is not None,
        third_party=False,
        durable=True,
        confidence=1.0,
    )
    # The gate looks for secrets in a quote too. One that holds a secret is refused, and so never stored.
    candidate = replace(direct_candidate(caller, plain), quote=secret.text if secret else "")
    # The gate asks this again under the lock, and then finds the answer in the memo.
    holds_secret(candidate.text)
    above = record_of(path, "").count("\n")
    found = {Reason.INJECTION_RISK: injection, Reason.SECRET: secret}
    lines: dict[Reason | None, int] = {why: max(at.line - above, 0) for why, at in found.items() if at}
    return Inspection(Facts(candidate, reading), categories, lines)


def _known_categories(caller: Caller, path: str) -> dict[str, str]:
    """So that adding a line to a long file embeds one section, and not all of them."""
    with owner_scope(caller.principal_id):
        file = TopicFile.objects.filter(path=path).values("memory")
        return dict(
            Memory.objects.filter(Q(id__in=file) | Q(part_of__in=file)).values_list("text", "category")
        )
