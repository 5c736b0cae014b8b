"""Acting on a turn's commands to forget and correct. Whenever the target is unclear, the person is asked."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, pairwise
from uuid import uuid4

from django.db.models import Q, QuerySet

from accounts.models import Credential
from audit import log as audit
from memory.embedding.embedder import builtin_embedder
from memory.events import MemoryEvent
from memory.language.change.claims import Claim, claim_of
from memory.language.change.commands import MAX_COMMANDS, Correction, Forget, commands
from memory.language.change.comparison import Relation, compare, sounds_like_a_person
from memory.language.change.values import corrected, topic_attribute
from memory.lifecycle.forget import book_purge, bury, bury_proposal
from memory.lifecycle.tombstones import leave_tombstone, marks_of_text
from memory.models import Conflict, Evidence, Memory, Proposal, Source, Status, Trace, Turn
from memory.reasons import Reason
from memory.recall.index import index
from memory.recall.search import neighbours
from memory.write import chains
from memory.write.candidates import Candidate, Grounding, Outcome, Provenance
from memory.write.conflicts import open_conflict
from memory.write.desk import Desk
from memory.write.extract import provenance_of
from memory.write.gate import Verdict
from memory.write.second_thoughts import comes_just_before
from memory.write.store import hold, write

REASON = "asked_in_turn"
EXTRACTOR = "correction"
NEAREST = 30
MOST_OFFERED = 10
MOST_REWORDINGS = 3
WORTH_OFFERING = 0.5


def commands_of(turn: Turn) -> list[Forget | Correction]:
    messages = pairwise(["", *(turn.user_messages or ())])
    found = (command for before, message in messages for command in commands(message, before))
    return list(islice(found, MAX_COMMANDS))


def obey(desk: Desk, turn: Turn, asked: Iterable[Forget | Correction]) -> list[Outcome]:
    """Call it before the turn's own facts are written. Returns what its corrections wrote."""
    if desk.profile.is_paused or desk.profile.was_paused_at(turn.occurred_at):
        return []
    outcomes = []
    for command in asked:
        if isinstance(command, Forget):
            _forget(desk, turn, command)
        else:
            outcomes += _correct(desk, turn, command)
    return outcomes


def correct_own_facts(desk: Desk, turn: Turn, corrections: Iterable[Correction]) -> list[Outcome]:
    """Call it once the turn's facts are written, with the corrections that are about them."""
    outcomes = []
    for command in corrections:
        said = Evidence.objects.filter(turn_id=turn.turn_id).values_list("memory", "quote")
        meant = [memory_id for memory_id, quote in said if comes_just_before(quote, command)]
        found = rewordings(Memory.objects.active().filter(id__in=meant), command)
        outcomes += reword_each(desk, provenance_of(turn, EXTRACTOR), command, found, sure=len(found) == 1)
    return outcomes


def _within_reach(desk: Desk, turn: Turn) -> Q:
    """What was stated by then and is visible in the turn's scope. A bound token stays in its scope."""
    places = Q(scope=turn.scope)
    bound = Credential.objects.filter(id__in=[turn.actor_id], scope__isnull=False)
    if turn.scope is not None and turn.scope not in desk.profile.sealed_scopes and not bound.exists():
        places |= Q(scope=None)
    return places & Q(stated_at__lte=turn.occurred_at)


def _nearest(memories: QuerySet[Memory], text: str) -> list[Memory]:
    probe = Memory(text=text)
    index(probe)
    return neighbours(memories, probe, NEAREST)


def _turns_before(turn: Turn) -> QuerySet[Turn]:
    earlier = Turn.objects.filter(conversation_id=turn.conversation_id, occurred_at__lte=turn.occurred_at)
    return earlier.exclude(id=turn.id).order_by("-occurred_at", "-created_at")


def _last_evidence(turn: Turn) -> QuerySet[Evidence]:
    return Evidence.objects.filter(
        turn_id__in=list(_turns_before(turn).values_list("turn_id", flat=True)[:1])
    )


def _just_said(turn: Turn, memories: QuerySet[Memory]) -> list[Memory]:
    return list(memories.filter(id__in=_last_evidence(turn).values("memory"))[:MOST_OFFERED])


def _just_recalled(turn: Turn, memories: QuerySet[Memory]) -> list[Memory]:
    traces = Trace.objects.filter(conversation_id=turn.conversation_id).exclude(turn_id=turn.turn_id)
    served = traces.order_by("-created_at").values_list("served", flat=True).first()
    return list(memories.filter(id__in=served or [])[:MOST_OFFERED])


def _forget(desk: Desk, turn: Turn, command: Forget) -> None:
    reach = _within_reach(desk, turn)
    memories = Memory.objects.filter(reach)
    clear: list[Memory] = []
    if command.target:
        clear, unclear = targets_of(command, memories)
    else:
        unclear = _just_said(turn, memories)
        if not unclear and not command.follows:
            _withdraw_last_proposal(desk, turn, Proposal.objects.filter(reach))
    for memory in clear:
        # A wording that was merged goes with the memory that took it in.
        if whole := memories.filter(id=memory.merged_into_id or memory.id).first():
            bury(whole, actor=desk.actor, reason=REASON)
    if command.stated:
        _keep_out(desk, command.target, Proposal.objects.filter(reach), buried=bool(clear))
    offered = [] if clear else [memory for memory in unclear if memory.status == Status.ACTIVE][:MOST_OFFERED]
    for scope in {memory.scope for memory in offered}:
        open_conflict(
            Conflict.Kind.FORGET, [each for each in offered if each.scope == scope], actor=desk.actor
        )
    audit.record(
        MemoryEvent.FORGET_ASKED,
        actor=desk.actor,
        principal=desk.profile.id,
        subject=turn.id,
        forgotten=len(clear),
        offered=len(offered),
    )


def _withdraw_last_proposal(desk: Desk, turn: Turn, proposals: QuerySet[Proposal]) -> None:
    """Of several, the person picks in the inbox, where they already wait."""
    match list(proposals.filter(id__in=_last_evidence(turn).values("proposal"))[:2]):
        case [only]:
            bury_proposal(only, actor=desk.actor)


def says(target: Claim, text: str) -> bool:
    return compare(claim_of(text), target, builtin_embedder().embed, thorough=False) == Relation.SAME


def targets_of(command: Forget, memories: QuerySet[Memory]) -> tuple[list[Memory], list[Memory]]:
    """What is surely meant, and what may be. A deletion can't be undone, so the classifier has no say."""
    target, embed = claim_of(command.target), builtin_embedder().embed
    attribute = target.attribute or topic_attribute(command.target)
    stating = list(memories.filter(attribute=attribute)[:NEAREST]) if attribute else []
    near = stating + [memory for memory in _nearest(memories, command.target) if memory not in stating]
    claims = {memory: claim_of(memory.text) for memory in near}
    if command.stated:
        clear = [each for each in near if says(target, each.text) or _states_the_same(target, claims[each])]
        if clear:
            return clear, []
    naming = [each for each in near if target.words and target.concepts <= claims[each].concepts]
    meant = [
        each for each in (naming if command.stated else stating or naming) if each.merged_into_id is None
    ]
    meant = [each for each in meant if each.state == Status.ACTIVE] or meant
    if len(meant) == 1 and not command.sweeping and _is_only_about(target, claims[meant[0]], command):
        return meant, []
    wanted = embed(command.target)
    related = [each for each in near[:MOST_OFFERED] if float(embed(each.text) @ wanted) >= WORTH_OFFERING]
    return [], list(dict.fromkeys(meant or stating + related))


def _states_the_same(target: Claim, claim: Claim) -> bool:
    """ "I live in Oslo" names the memory "I moved to Oslo"."""
    return (
        (target.subject, target.denies) == (claim.subject, claim.denies)
        and not claim.compound
        and len(claim.settings) == 1
        and any(
            claim.settings[name].value == target.settings[name].value
            for name in claim.settings.keys() & target.settings.keys()
        )
    )


def _is_only_about(target: Claim, claim: Claim, command: Forget) -> bool:
    if claim.compound:
        return False
    if command.stated:
        # "That I have a dog" names "I have a dog called Rex", but not "I have a dog allergy".
        return (claim.subject, claim.denies) == (target.subject, target.denies) and (
            claim.concepts - target.concepts <= claim.names | claim.numbers
        )
    attribute = "my " + " ".join(sorted(target.concepts))
    return claim.subject == "i" and bool({attribute, topic_attribute(command.target)} & claim.settings.keys())


def _keep_out(desk: Desk, statement: str, proposals: QuerySet[Proposal], *, buried: bool) -> None:
    """The fact may still wait in the inbox, or be on its way in a turn that arrives late."""
    target = claim_of(statement)
    for proposal in proposals:
        if says(target, proposal.text):
            bury_proposal(proposal, actor=desk.actor)
    if not buried:
        book_purge(leave_tombstone(uuid4(), marks_of_text(desk.profile, statement)), desk.actor)


def rewordings(targets: Iterable[Memory], command: Correction) -> list[tuple[Memory, str]]:
    return [(each, text) for each in targets for text in corrected(each.text, command.right, command.wrong)]


def _correct(desk: Desk, turn: Turn, command: Correction) -> list[Outcome]:
    memories = Memory.objects.active().filter(_within_reach(desk, turn))
    found = rewordings(_just_said(turn, memories), command)
    # In "Who wrote it, Asimov? Actually, it's Herbert" the nearer name is the likelier one.
    sure = len(found) == 1 and not corrected(command.follows, command.right, None)
    if not found:
        found = rewordings(_just_recalled(turn, memories), command)
    if not found and command.wrong:
        found = rewordings(memories.filter(text__icontains=command.wrong)[:NEAREST], command)
        # Away from its conversation, only a name says enough about which memory is meant.
        sure = len(found) == 1 and command.wrong[0].isupper()
    elif command.wrong:
        sure = len(found) == 1
    return reword_each(desk, provenance_of(turn, EXTRACTOR), command, found, sure=sure)


def reword_each(
    desk: Desk, provenance: Provenance, command: Correction, found: list[tuple[Memory, str]], *, sure: bool
) -> list[Outcome]:
    return [
        _reword(desk, memory, text, command, provenance, sure=sure)
        for memory, text in found[:MOST_REWORDINGS]
    ]


def _reword(
    desk: Desk, memory: Memory, text: str, command: Correction, provenance: Provenance, *, sure: bool
) -> Outcome:
    candidate = Candidate(
        text,
        Source.IMPORTED if provenance.import_id else Source.EXTRACTED,
        Grounding.QUOTED,
        provenance,
        quote=command.quote,
        type=memory.type,
        scope=memory.scope,
        pinned=memory.pinned,
        expires_at=memory.expires_at,
    )
    judged = desk.judge(candidate)
    verdict, reason, _ = judged.decision
    if verdict == Verdict.REFUSE and reason is not None:
        return desk.refuse(candidate, reason)
    # "Actually, it's Herbert" may as well answer something else that the last turn said.
    if memory.attribute == "home" and not command.wrong:
        sure = sure and not sounds_like_a_person(command.right, builtin_embedder().embed)
    if verdict == Verdict.WAIT or not sure:
        waiting = judged.decision._replace(verdict=Verdict.WAIT, reason=reason or Reason.LOW_CONFIDENCE)
        return hold(desk, replace(judged, decision=waiting), edits=memory)
    outcome = write(desk, candidate)
    memory.refresh_from_db(fields=["state"])
    newer = outcome.memory
    if newer is not None and newer != memory and newer.state == memory.state == Status.ACTIVE:
        if memory.vouched:
            open_conflict(Conflict.Kind.CONTRADICTION, [memory, newer], actor=desk.actor)
        else:
            chains.supersede(memory, newer, actor=desk.actor, reason="corrected")
    return outcome
