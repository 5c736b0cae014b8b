"""The fictional company, and the ways in which a scene acts in it."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

from django.utils import timezone

from accounts.callers import Caller, Staff, caller_for_credential, caller_for_user
from accounts.models import Credential, Organisation, User
from memory.models import Memory
from tenancy.actor import Actor
from tenancy.scope import owner_scope

SLUG = "quillmere-demo"
NAME = "Quillmere Tea (fictional)"
DOMAIN = "quillmere.example"
HISTORY_DAYS = 130


class Scene(NamedTuple):
    """One action on one day. Scenes of all topics are played in order of date."""

    days_ago: float
    play: Callable[[], object]


def scene(days_ago: float, action: Callable[..., object], *args: Any, **options: Any) -> Scene:
    return Scene(days_ago, partial(action, *args, **options))


class App(NamedTuple):
    name: str
    channel: str


CHAT = App("Quill Chat", "chat")
SLACK = App("Team assistant", "slack")
MAIL = App("Mail drafter", "email")
EDITOR = App("Code companion", "editor")


class Company:
    """People are named by their X-User-Id. Look things up when a scene plays: they don't exist earlier."""

    def __init__(self, organisation: Organisation) -> None:
        self.organisation = organisation
        self.operator = Actor.operator(organisation.id)

    def id_of(self, person: str) -> UUID:
        return self.organisation.principal_id_of(person)

    def user(self, person: str) -> User:
        return User.objects.get(principal_id=self.id_of(person))

    def in_console(self, person: str) -> Caller:
        return caller_for_user(self.user(person))

    def staff(self, person: str) -> Staff:
        return Staff(self.in_console(person).actor, frozenset(self.user(person).roles))

    def key(self, app: App) -> Credential:
        return self.organisation.credentials.filter(name=app.name).latest("created_at")

    def through(self, app: App, person: str) -> Caller:
        key = self.key(app)
        Credential.objects.filter(id=key.id).update(last_used_at=timezone.now())
        return caller_for_credential(key, person)

    def memory(self, person: str, words: str) -> Memory:
        with owner_scope(self.id_of(person)):
            return Memory.objects.filter(text__icontains=words).latest("created_at")
