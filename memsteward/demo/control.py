"""What people did in the console: add, edit, pin, confirm, delete, pause and block."""

from collections.abc import Iterator
from datetime import timedelta

from django.utils import timezone

from accounts.preferences import SettingsChange
from memory.lifecycle.forget import forget
from memory.lifecycle.settings import change_settings
from memory.models import Proposal
from memory.write.explicit import MemoryChange, edit, remember
from memory.write.proposals import confirm
from memsteward.demo.chats import LAUNCH
from memsteward.demo.company import Company, Scene, scene
from tenancy.scope import owner_scope


def scenes(company: Company) -> Iterator[Scene]:
    def add(person: str, text: str, *, pinned: bool = False, project: str | None = None) -> None:
        remember(company.in_console(person), text, pinned=pinned, scope=project)

    def change(person: str, words: str, wanted: MemoryChange) -> None:
        edit(company.in_console(person), company.memory(person, words).id, wanted)

    def delete(person: str, words: str) -> None:
        forget(company.in_console(person), company.memory(person, words).id)

    def choose(person: str, wanted: SettingsChange) -> None:
        change_settings(company.in_console(person), wanted)

    def confirm_all(person: str) -> None:
        with owner_scope(company.id_of(person)):
            for proposal in Proposal.objects.all():
                confirm(company.in_console(person), proposal.id)

    def add_trip() -> None:
        until = timezone.now() + timedelta(days=30)
        remember(company.in_console("maya"), "I'm visiting tea growers in Shizuoka soon", expires_at=until)

    yield scene(115, add, "maya", "Call me Maya, never Ms Lindqvist", pinned=True)
    yield scene(108, add, "maya", "I keep my mornings free of meetings")
    yield scene(94, add, "maya", "I park on level 2 of the office garage")
    yield scene(76, add, "maya", "My launch plans always include a tasting for shop staff", project=LAUNCH)
    yield scene(
        65, change, "maya", "free of meetings", {"text": "I keep mornings before 11 free of meetings"}
    )
    yield scene(51, confirm_all, "maya")
    yield scene(42, choose, "maya", {"paused": True})
    yield scene(39, choose, "maya", {"paused": False})
    yield scene(29, delete, "maya", "level 2")
    yield scene(17, change, "maya", "before 11", {"text": "I keep mornings before 10 free of meetings"})
    yield scene(16, choose, "maya", {"blocked_categories": ["politics"]})
    yield scene(8, add_trip)
    yield scene(90, add, "tomas", "I'm on call in the first week of each month")
    yield scene(70, add, "tomas", "I review pull requests after lunch", pinned=True)
    yield scene(13, delete, "tomas", "on call")
