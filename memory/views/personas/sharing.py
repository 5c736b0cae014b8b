"""The history with its checkpoints, and making a snapshot: choose, preview, download."""

from dataclasses import replace
from datetime import datetime
from io import BytesIO
from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from memory.models import Checkpoint
from memory.personas import snapshots
from memory.personas.files import tree
from memory.personas.history import checkpoints_of, file_versions, name_checkpoint, remove_checkpoint
from memory.templatetags.console import moment
from memory.views.personas.base import PersonaPage
from memory.views.personas.changes import changes_in
from memory.views.personas.files import by_folder
from memory.views.personas.forms import AT_A_TIME, NOW, CheckpointForm, SnapshotForm
from memory.views.submitting import submit
from tenancy.errors import Invalid, Stale
from tenancy.ids import parse_id
from tenancy.scope import owner_scope


class History(PersonaPage):
    tab = "History"

    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        return self._show(CheckpointForm())

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        if "remove" in request.POST:
            remove_checkpoint(self.manager, parse_id(Checkpoint.PREFIX, request.POST["remove"]))
            messages.success(request, "The checkpoint is removed. No file changed.")
        elif not submit(
            form := CheckpointForm(request.POST), lambda name: name_checkpoint(self.manager, name)
        ):
            return self._show(form, status=422)
        return redirect(self.url("persona-history"))

    def _show(self, form: CheckpointForm, status: int = 200) -> HttpResponse:
        with owner_scope(self.persona.pk):
            context = changes_in(file_versions(self.manager), self.caller, self.request.GET.get("cursor"))
            checkpoints = list(checkpoints_of(self.manager))
        return self.render("history", status=status, form=form, checkpoints=checkpoints, **context)


class Snapshot(PersonaPage):
    tab = "Snapshot"

    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        return self._choose(self._form(None, initial={"when": request.GET.get("checkpoint", NOW)}))

    def post(self, request: HttpRequest, id: str) -> HttpResponseBase:
        form, step = self._form(request.POST), request.POST.get("step")
        if step == "choose":
            return self._choose(form)
        selection = submit(form, self._selection)
        if selection is None:
            return self._choose(form, status=422)
        stale = False
        if step == "download":
            try:
                return self._download(selection)
            except Stale:
                stale = True
        snapshot = snapshots.preview(self.manager, selection)
        return self.render(
            "preview", status=409 if stale else 200, snapshot=snapshot, stale=stale, **self._sent()
        )

    def _form(self, data: Any, **options: Any) -> SnapshotForm:
        with owner_scope(self.persona.pk):
            named = [
                (each.public_id, f"{each.name} ({moment(each.created_at)})")
                for each in checkpoints_of(self.manager)
            ]
        return SnapshotForm(data, named, **options)

    def _sent(self) -> dict[str, Any]:
        posted = self.request.POST
        return {
            "sent": [
                (name, value)
                for name in ("files", *SnapshotForm.base_fields)
                for value in posted.getlist(name)
            ]
        }

    def _choose(self, form: SnapshotForm, status: int = 200) -> HttpResponse:
        ticked = self.request.POST.getlist("files")
        return self.render(
            "snapshot", status=status, form=form, folders=by_folder(tree(self.manager)), ticked=ticked
        )

    def _selection(self, when: str, as_of: datetime | None, facets: list[str]) -> snapshots.Selection:
        ticked = set(self.request.POST.getlist("files"))
        if not ticked:
            raise Invalid("Tick at least one file or folder.")
        checkpoint = None if when in (NOW, AT_A_TIME) else when
        return snapshots.Selection(sorted(ticked), as_of, checkpoint, facets)

    def _download(self, selection: snapshots.Selection) -> FileResponse:
        try:
            previewed_at = datetime.fromisoformat(self.request.POST.get("previewed_at", "")).astimezone()
        except (ValueError, OverflowError):
            raise Stale from None
        digest = self.request.POST.get("digest", "")
        snapshot = snapshots.take(self.manager, replace(selection, previewed_at=previewed_at), digest=digest)
        return FileResponse(BytesIO(snapshot.zipped()), as_attachment=True, filename=snapshots.FILE_NAME)
