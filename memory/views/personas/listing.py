"""The personas that someone manages, and the two ways to a new one."""

from typing import Any

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from memory.models import Persona
from memory.personas.importing import import_snapshot
from memory.personas.managers import create_persona, first_manager, personas_of
from memory.views.base import ConsoleView
from memory.views.personas.base import SECTION
from memory.views.personas.forms import ImportForm, NameForm
from memory.views.submitting import submit


class PersonasPage(ConsoleView):
    section = SECTION

    def show(self, *, status: int = 200, **forms: Any) -> HttpResponse:
        context = {
            "personas": personas_of(self.caller).order_by("name"),
            "new_form": NameForm(),
            "import_form": ImportForm(auto_id="import_%s"),
        }
        return self.page("personas/list.html", context | forms, status=status)


class Personas(PersonasPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.show()

    def post(self, request: HttpRequest) -> HttpResponse:
        form, actor = NameForm(request.POST), self.caller.actor
        persona = submit(
            form, lambda name: create_persona(actor, name, manager_id=first_manager(self.caller))
        )
        return (
            redirect("console:persona", persona.public_id)
            if persona
            else self.show(status=422, new_form=form)
        )


class Import(PersonasPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        form = ImportForm(request.POST, request.FILES, auto_id="import_%s")
        persona = submit(form, self._import)
        return (
            redirect("console:persona", persona.public_id)
            if persona
            else self.show(status=422, import_form=form)
        )

    def _import(self, file: UploadedFile, name: str) -> Persona:
        manager_id = first_manager(self.caller)
        persona, files, skipped = import_snapshot(
            self.caller.actor, file.read(), name=name, manager_id=manager_id
        )
        left_out = (
            f" Left out {skipped:,} that {pluralize(skipped, 'was,were')} not Markdown." if skipped else ""
        )
        messages.success(self.request, f"Imported {files:,} file{pluralize(files)}.{left_out}")
        return persona
