"""What a persona's pages share. `caller` is the signed-in person, and `manager` is them acting for it."""

from typing import Any, ClassVar

from django.http import HttpResponse
from django.urls import reverse

from accounts.callers import Caller
from memory.models import Persona
from memory.personas.managers import as_manager, find_persona, personas_of
from memory.views.base import ConsoleView

SECTION = "console:personas"
TABS = (
    ("Files", "console:persona"),
    ("History", "console:persona-history"),
    ("Snapshot", "console:persona-snapshot"),
    ("Settings", "console:persona-settings"),
)


class PersonaPage(ConsoleView):
    section = SECTION
    tab: ClassVar[str] = "Files"
    persona: Persona
    manager: Caller

    def admit(self) -> None:
        self.persona = find_persona(personas_of(self.caller), self.kwargs["id"])
        self.manager = as_manager(self.caller, self.persona)

    def url(self, route: str, *args: str) -> str:
        return reverse(f"console:{route}", args=[self.persona.public_id, *args])

    def render(self, name: str, *, status: int = 200, **context: Any) -> HttpResponse:
        context.update(persona=self.persona, tabs=TABS, tab=self.tab)
        return self.page(f"personas/{name}.html", context, status=status)
