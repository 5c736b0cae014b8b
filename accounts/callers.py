"""Who is asking, for whom, and what they may do. Actions on a person's memory take a `Caller`."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from uuid import UUID

from accounts.models import Credential, Organisation, Role, User
from tenancy.actor import Actor, ActorKind
from tenancy.errors import Forbidden, Invalid

_USER_ID = re.compile(r"[!-~]{1,200}")
# A persona's id stands wherever a person's user id does, so no person may have one of this form.
PERSONA_PREFIX = "bot"
_PERSONA_ID = re.compile(rf"{PERSONA_PREFIX}_[0-9a-f]{{32}}")


class Right(Enum):
    RECALL = auto()
    LIST = auto()
    INSPECT = auto()  # history, evidence, uses, turns, proposals and conflicts
    PROPOSE = auto()
    FORGET = auto()  # one memory
    WRITE = auto()  # explicit writes, edits, turns, confirming, resolving, deleting many
    READ_SETTINGS = auto()
    CHANGE_SETTINGS = auto()
    EXPORT = auto()
    ERASE = auto()
    MINT_LINKS = auto()
    MINT_TOKENS = auto()
    WRITE_FILES = auto()  # a persona's topic files


PERSON_RIGHTS = frozenset(Right) - {Right.MINT_LINKS, Right.MINT_TOKENS, Right.WRITE_FILES}
AGENT_RIGHTS = frozenset({Right.RECALL, Right.LIST, Right.PROPOSE, Right.FORGET})
# Without WRITE and PROPOSE, no turn, import or proposal can carry a person's words into a persona.
PERSONA_RIGHTS = frozenset({Right.RECALL, Right.LIST, Right.WRITE_FILES})
_READING = frozenset({Right.RECALL, Right.LIST, Right.INSPECT, Right.READ_SETTINGS, Right.EXPORT})
_ACROSS_SCOPES = frozenset({Right.READ_SETTINGS, Right.CHANGE_SETTINGS, Right.EXPORT, Right.ERASE})


@dataclass(frozen=True, slots=True)
class Caller:
    actor: Actor
    principal_id: UUID
    rights: frozenset[Right]
    # The one project that the credential is bound to.
    scope: str | None = None
    # The app's id for the person. With it, a first write may create the principal.
    user_id: str | None = None
    # The principal is a persona, whose memory is topic files.
    persona: bool = False

    @property
    def organisation_id(self) -> UUID:
        return self.actor.organisation_id

    def require(self, right: Right) -> None:
        if right not in self.rights:
            raise Forbidden

    def within(self, scope: str | None) -> str | None:
        """The scope that a request works in: a bound credential gets its own and no other."""
        if self.scope is not None and scope not in (None, self.scope):
            raise Forbidden("This token is bound to another scope.")
        return scope if self.scope is None else self.scope


@dataclass(frozen=True, slots=True)
class Staff:
    """An admin key or a signed-in user, acting on the organisation and not on one person's memory."""

    actor: Actor
    roles: frozenset[str]

    @property
    def organisation_id(self) -> UUID:
        return self.actor.organisation_id

    def require(self, *any_of: Role) -> None:
        if self.roles.isdisjoint(any_of):
            raise Forbidden("This needs a role that you don't have.")


def check_user_id(user_id: str, field: str = "X-User-Id") -> str:
    if user_id == "*" or not _USER_ID.fullmatch(user_id):
        raise Invalid.field(field, "Give one person's id: 1 to 200 visible ASCII characters, and not '*'.")
    return user_id


def is_persona_id(user_id: str) -> bool:
    return _PERSONA_ID.fullmatch(user_id) is not None


def caller_for_credential(credential: Credential, user_id: str | None) -> Caller:
    organisation = credential.organisation
    if credential.kind == Credential.Kind.SERVICE:
        if user_id is None:
            raise Invalid.field("X-User-Id", "A service key needs this header to say whom it acts for.")
        principal_id = organisation.principal_id_of(check_user_id(user_id))
        if is_persona_id(user_id):
            return Caller(credential.actor, principal_id, PERSONA_RIGHTS, persona=True)
        return Caller(credential.actor, principal_id, PERSON_RIGHTS | {Right.MINT_LINKS}, user_id=user_id)
    if credential.principal_id is None:
        raise Forbidden("An admin key only works under /v1/admin/.")
    if user_id is not None and organisation.principal_id_of(user_id) != credential.principal_id:
        raise Forbidden("This token acts for one person, and X-User-Id names another.")
    rights = AGENT_RIGHTS if credential.kind == Credential.Kind.AGENT else PERSON_RIGHTS
    if credential.for_persona:
        rights = PERSONA_RIGHTS
    if credential.read_only:
        rights &= _READING
    if credential.scope is not None:
        rights -= _ACROSS_SCOPES
    return Caller(
        credential.actor, credential.principal_id, rights, credential.scope, persona=credential.for_persona
    )


def caller_for_user(user: User) -> Caller:
    actor = Actor(ActorKind.USER, user.organisation_id, user.id)
    return Caller(actor, user.principal_id, PERSON_RIGHTS | {Right.MINT_TOKENS})


def caller_for_portal(minted_by: Credential, principal_id: UUID) -> Caller:
    return Caller(
        Actor(ActorKind.PORTAL, minted_by.organisation_id, minted_by.id), principal_id, PERSON_RIGHTS
    )


def caller_for_operator(organisation: Organisation, user_id: str) -> Caller:
    principal_id = organisation.principal_id_of(check_user_id(user_id, "--user"))
    if is_persona_id(user_id):
        rights = PERSONA_RIGHTS | {Right.MINT_TOKENS}
        return Caller(Actor.operator(organisation.id), principal_id, rights, persona=True)
    return Caller(Actor.operator(organisation.id), principal_id, frozenset(Right), user_id=user_id)


def staff_for_credential(credential: Credential) -> Staff:
    if credential.kind != Credential.Kind.ADMIN:
        raise Forbidden("Only an admin key works under /v1/admin/.")
    return Staff(credential.actor, frozenset(credential.roles))
