"""What each kind of ledger entry does to a restored database. Any of them may be run twice."""

from collections.abc import Callable
from datetime import UTC, datetime
from uuid import UUID

from accounts.blocks import apply_blocks
from accounts.credentials import revoke
from accounts.limits import apply_limits
from accounts.models import Credential, Principal, Profile, User
from accounts.pauses import apply_pause
from accounts.people import let_back_in, shut_out
from accounts.principals import locked_profile
from accounts.spares import enrol_from_spare
from ledger.kinds import Kind
from ledger.models import Entry
from ledger.reader import overtaken
from memory.incidents.replay import replay_incident, replay_lot
from memory.lifecycle.conversations import bury_conversation
from memory.lifecycle.erasure import begin_erasure, continue_erasure
from memory.lifecycle.forget import book_purge, bury, bury_all, bury_proposal
from memory.lifecycle.tombstones import leave_tombstone, mark_of_conversation, marks_of_text
from memory.models import (
    Erasure,
    Evidence,
    ForgottenPrint,
    Import,
    Job,
    Memory,
    PersonaGrant,
    Proposal,
    Tombstone,
    Turn,
)
from memory.transfer.undo import begin_undo, undo_lot
from memory.webhooks.manage import retire
from memory.webhooks.outbox import announce_memories
from memory.write.extraction import abandon_turns
from policies.cases.manage import replay_case
from policies.retention.schedule import replay_schedule
from policies.versions import block_again
from tenancy.actor import Actor
from tenancy.scope import owner_scope

REASON = "replayed"

Handler = Callable[[Entry, Actor], None]


def _on_owner(apply: Callable[[Entry, Actor, Profile], None]) -> Handler:
    """Under the owner's lock. Someone whom the backup never had is made known again, with their key."""

    def handler(entry: Entry, actor: Actor) -> None:
        assert entry.principal_id is not None
        _finish_erasing(entry.principal_id, actor)
        with owner_scope(entry.principal_id):
            if profile := locked_profile() or enrol_from_spare(entry, actor=actor):
                apply(entry, actor, profile)

    return handler


def _subject(entry: Entry) -> UUID:
    assert entry.subject_id is not None
    return entry.subject_id


def _marks(entry: Entry) -> set[bytes]:
    return set(map(bytes.fromhex, entry.facts["marks"]))


def _restore_tombstone(entry: Entry, actor: Actor) -> None:
    """With its first date, and with the wordings that came after the backup."""
    tombstone = Tombstone.objects.filter(subject_id=_subject(entry)).order_by("created_at").last()
    if tombstone is None:
        book_purge(leave_tombstone(_subject(entry), _marks(entry), at=entry.at), actor)
        return
    Tombstone.objects.filter(id=tombstone.id).update(created_at=entry.at)
    had = set(map(bytes, tombstone.prints.values_list("fingerprint", flat=True)))
    ForgottenPrint.objects.bulk_create(
        ForgottenPrint(tombstone=tombstone, fingerprint=mark) for mark in _marks(entry) - had
    )


def _bury_remade(entry: Entry, actor: Actor) -> None:
    """If the database served before its replay, a queued turn may have made the same thing under a new id."""
    remade = {"fingerprint__in": _marks(entry), "created_at__gt": entry.at, "stated_at__lte": entry.at}
    while memory := Memory.objects.filter(**remade).first():
        bury(memory, actor=actor, reason=REASON)
    for proposal in Proposal.stored.filter(**remade):
        bury_proposal(proposal, actor=actor)


@_on_owner
def memory_deleted(entry: Entry, actor: Actor, profile: Profile) -> None:
    if memory := Memory.objects.filter(id=_subject(entry)).first():
        bury_all([memory], actor=actor, reason=REASON, may_return=not _marks(entry))
    else:
        # The backup may have it as the proposal that was later confirmed.
        for proposal in Proposal.stored.filter(stated_at__lte=entry.at):
            if marks_of_text(profile, proposal.text) <= _marks(entry):
                bury_proposal(proposal, actor=actor)
        announce_memories([_subject(entry)], organisation_id=actor.organisation_id, principal_id=profile.id)
    _bury_remade(entry, actor)
    _restore_tombstone(entry, actor)


@_on_owner
def proposal_deleted(entry: Entry, actor: Actor, profile: Profile) -> None:
    if proposal := Proposal.stored.filter(id=_subject(entry)).first():
        bury_proposal(proposal, actor=actor)
    _bury_remade(entry, actor)
    _restore_tombstone(entry, actor)


@_on_owner
def conversation_deleted(entry: Entry, actor: Actor, profile: Profile) -> None:
    """The ledger has only a keyed hash of the conversation's id and scope, so try those that are here."""
    places = {
        *Turn.objects.values_list("conversation_id", "scope").distinct(),
        *Evidence.objects.values_list("conversation_id", "memory__scope").distinct(),
        *Evidence.objects.values_list("conversation_id", "proposal__scope").distinct(),
    }
    for conversation_id, scope in places | {(conversation_id, None) for conversation_id, _ in places}:
        if conversation_id and mark_of_conversation(profile, conversation_id, scope) in _marks(entry):
            bury_conversation(profile, conversation_id, scope=scope, actor=actor, at=entry.at)
    _restore_tombstone(entry, actor)


@_on_owner
def turn_dropped(entry: Entry, actor: Actor, profile: Profile) -> None:
    abandon_turns(Turn.objects.filter(id=_subject(entry)), Turn.Status.SKIPPED, actor=actor, reason=REASON)


@_on_owner
def import_undone(entry: Entry, actor: Actor, profile: Profile) -> None:
    if imported := Import.objects.filter(id=_subject(entry)).first():
        begin_undo(imported, actor=actor)
        while undo_lot(imported.id, actor):
            pass


def person_erased(entry: Entry, actor: Actor) -> None:
    assert entry.principal_id is not None
    _finish_erasing(entry.principal_id, actor)
    came_back = Principal.objects.filter(id=entry.principal_id, created_at__gt=entry.at).exists()
    if not (came_back or Erasure.objects.filter(id=_subject(entry)).exists()):
        begin_erasure(entry.principal_id, actor=actor, erasure_id=entry.subject_id, at=entry.at)
        _finish_erasing(entry.principal_id, actor)


def _finish_erasing(principal_id: UUID, actor: Actor) -> None:
    """Later entries are about the person as they came back."""
    while Erasure.objects.filter(principal_id=principal_id, status=Erasure.Status.RUNNING).exists():
        continue_erasure(Job(organisation_id=actor.organisation_id, principal_id=principal_id))


@_on_owner
def pause_changed(entry: Entry, actor: Actor, profile: Profile) -> None:
    if not overtaken(entry):
        apply_pause(profile, entry)
        profile.save()
    if entry.facts["paused"] or any(end is None for _, end in entry.facts.get("admin_pauses", ())):
        queued = Turn.objects.filter(created_at__lte=entry.at)
        abandon_turns(queued, Turn.Status.SKIPPED, actor=actor, reason="paused")


@_on_owner
def blocks_changed(entry: Entry, actor: Actor, profile: Profile) -> None:
    if not overtaken(entry):
        scopes = {
            scope
            for rows in (Memory.objects, Proposal.stored, Turn.objects)
            for scope in rows.values_list("scope", flat=True).distinct()
            if scope is not None
        }
        apply_blocks(profile, entry, scopes)
        profile.save()


def policy_blocks_changed(entry: Entry, actor: Actor) -> None:
    if not overtaken(entry):
        block_again(entry.subject_id, entry.facts["categories"], actor=actor)


def credential_revoked(entry: Entry, actor: Actor) -> None:
    if credential := Credential.objects.filter(id=_subject(entry)).first():
        revoke(credential, actor=actor)


def credential_rotated(entry: Entry, actor: Actor) -> None:
    """The backup lacks the successor, so the key keeps its end but may be rotated again."""
    ends = datetime.fromtimestamp(entry.facts["ends"], UTC)
    Credential.objects.filter(id=_subject(entry)).exclude(expires_at__lte=ends).update(expires_at=ends)


@_on_owner
def credential_limited(entry: Entry, actor: Actor, profile: Profile) -> None:
    if not overtaken(entry):
        apply_limits(profile, entry, actor=actor)


@_on_owner
def active_changed(entry: Entry, actor: Actor, profile: Profile) -> None:
    if overtaken(entry):
        return
    if entry.facts["active"]:
        let_back_in(profile.id, actor=actor)
    else:
        shut_out(profile.id, actor=actor, at=entry.at)


def roles_removed(entry: Entry, actor: Actor) -> None:
    """Even from the last admin, whose successor the backup may lack. The ledger never grants a role."""
    assert entry.principal_id is not None
    for user in User.objects.filter(principal_id=entry.principal_id):
        user.roles = [role for role in user.roles if role not in entry.facts["roles"]]
        user.save(update_fields=["roles"])


def manager_removed(entry: Entry, actor: Actor) -> None:
    """A grant that was made again since is newer than the entry, and stays."""
    grants = PersonaGrant.objects.filter(content_object=entry.principal_id, manager=_subject(entry))
    grants.filter(created_at__lte=entry.at).delete()


def webhook_removed(entry: Entry, actor: Actor) -> None:
    retire(_subject(entry), actor=actor)


HANDLERS: dict[str, Handler] = {
    Kind.MEMORY_DELETED: memory_deleted,
    Kind.PROPOSAL_DELETED: proposal_deleted,
    Kind.CONVERSATION_DELETED: conversation_deleted,
    Kind.TURN_DROPPED: turn_dropped,
    Kind.IMPORT_UNDONE: import_undone,
    Kind.PERSON_ERASED: person_erased,
    Kind.PAUSE_CHANGED: pause_changed,
    Kind.BLOCKS_CHANGED: blocks_changed,
    Kind.POLICY_BLOCKS_CHANGED: policy_blocks_changed,
    Kind.CREDENTIAL_REVOKED: credential_revoked,
    Kind.CREDENTIAL_ROTATED: credential_rotated,
    Kind.CREDENTIAL_LIMITED: credential_limited,
    Kind.ACTIVE_CHANGED: active_changed,
    Kind.ROLES_REMOVED: roles_removed,
    Kind.MANAGER_REMOVED: manager_removed,
    Kind.RETENTION_CHANGED: replay_schedule,
    Kind.CASE_CHANGED: replay_case,
    Kind.INCIDENT_CHANGED: replay_incident,
    Kind.QUARANTINE_CHANGED: _on_owner(replay_lot),
    Kind.WEBHOOK_REMOVED: webhook_removed,
}
