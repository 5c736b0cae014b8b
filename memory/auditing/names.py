"""Between the log's bare ids and what an auditor reads or types. Someone who was erased has only an id."""

from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from accounts.models import Credential, Organisation, Principal, User
from audit.models import Event
from memory.events import MemoryEvent
from tenancy.actor import ActorKind
from tenancy.ids import any_id, public_id

ACCOUNT = "usr"
WITHOUT_ID = {ActorKind.SYSTEM.value: "Memsteward", ActorKind.OPERATOR.value: "The operator"}
# The prefix of an event's subject, by its action or else by the action's first word.
_SUBJECTS: dict[str, str] = {
    MemoryEvent.RECALLED: "trc",
    "audit.verification_requested": "vrf",
    "audit.verified": "vrf",
    "candidate": "mem",
    "case": "case",
    "conflict": "cfl",
    "credential": "key",
    "erasure": "ers",
    "export": "exp",
    "group": "grp",
    "import": "imp",
    "incident": "inc",
    "invitation": "inv",
    "job": "job",
    "memory": "mem",
    "persona": "chk",
    "proposal": "prp",
    "user": ACCOUNT,
    "webhook": "whk",
}


class Who(NamedTuple):
    kind: str
    # What the search takes as `actor`.
    id: str
    name: str | None


class Whom(NamedTuple):
    id: str
    user_id: str | None


class Names:
    """For many events in three queries."""

    def __init__(self, organisation_id: UUID, ids: Iterable[UUID | None]) -> None:
        # With one id that matches nothing, Django skips no query, and a page always costs the same.
        within = {"organisation_id": organisation_id, "id__in": {organisation_id, *filter(None, ids)}}
        self._people = dict(Principal.objects.filter(**within).values_list("id", "external_id"))
        self._actors = dict(Credential.objects.filter(**within).values_list("id", "name"))
        self._actors |= {
            each.id: str(each) for each in User.objects.filter(**within).select_related("principal")
        }

    def actor(self, kind: str, actor_id: UUID | None) -> Who:
        if actor_id is None:
            return Who(kind, kind, WITHOUT_ID.get(kind))
        prefix = ACCOUNT if kind == ActorKind.USER else Credential.PREFIX
        return Who(kind, public_id(prefix, actor_id), self._actors.get(actor_id))

    def person(self, principal_id: UUID) -> Whom:
        return Whom(public_id(Principal.PREFIX, principal_id), self._people.get(principal_id) or None)


def subject_of(event: Event) -> str | None:
    if event.subject_id is None:
        return None
    prefix = _SUBJECTS.get(event.action) or _SUBJECTS.get(event.action.partition(".")[0])
    return public_id(prefix, event.subject_id) if prefix else event.subject_id.hex


def find_person(organisation: Organisation, given: str) -> UUID:
    """By `per_…`, or by user id, which still finds someone who has been erased."""
    return _with_prefix(given, Principal.PREFIX) or organisation.principal_id_of(given)


def find_actor(organisation: Organisation, given: str) -> UUID | str | None:
    """By `key_…`, `usr_…`, `system`, `operator`, or an account's user id or `per_…`."""
    if given in WITHOUT_ID:
        return given
    accounts = organisation.users.filter(principal_id=find_person(organisation, given))
    return _with_prefix(given, Credential.PREFIX, ACCOUNT) or accounts.values_list("id", flat=True).first()


def _with_prefix(given: str, *prefixes: str) -> UUID | None:
    return any_id(given) if given.rpartition("_")[0] in prefixes else None
