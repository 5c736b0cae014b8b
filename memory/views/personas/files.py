"""Browsing and editing the tree. A path is the team's text, so addresses name a file by its id."""

from itertools import groupby

from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from memory.models import Memory
from memory.personas.files import Entry, File, access_file, file_of, search, set_aside, tree, withheld_files
from memory.personas.front_matter import parse
from memory.personas.history import file_versions
from memory.personas.rendering import render_markdown
from memory.personas.writing import delete_file, write_file
from memory.views.personas.base import PersonaPage
from memory.views.personas.changes import changes_in
from memory.views.personas.forms import FileForm
from memory.views.submitting import submit
from tenancy.errors import Invalid, NotFound
from tenancy.ids import parse_id, public_id
from tenancy.lookups import first_or_not_found
from tenancy.scope import owner_scope

HITS = 20


def by_folder(entries: list[Entry]) -> list[tuple[str, list[Entry]]]:
    ordered = sorted(entries, key=lambda entry: (entry.folder.split("/"), entry.name))
    return [(folder, list(files)) for folder, files in groupby(ordered, lambda entry: entry.folder)]


def _number(given: str | None) -> int:
    if not given or not given.isascii() or not given.isdigit() or len(given) > 9:
        raise Invalid("This form has lost its version. Open the file again.")
    return int(given)


class Tree(PersonaPage):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        with owner_scope(self.persona.pk):
            entries, withheld = tree(self.manager), withheld_files(self.manager)
        return self.render("tree", folders=by_folder(entries), withheld=withheld)

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        query = request.POST.get("query", "").strip()[: settings.MAX_QUERY_CHARS]
        if not query:
            return redirect(self.url("persona"))
        hits = [
            (hit, public_id(Memory.PREFIX, hit.file_id)) for hit in search(self.manager, query, limit=HITS)
        ]
        return self.render("tree", query=query, hits=hits)


class FilePage(PersonaPage):
    def file(self) -> File:
        with owner_scope(self.persona.pk):
            return access_file(self.manager, Q(memory=parse_id(Memory.PREFIX, self.kwargs["file"])))

    def earlier(self, file: File, number: int) -> File:
        with owner_scope(self.persona.pk):
            return file_of(
                first_or_not_found(file_versions(self.manager).filter(memory=file.id, number=number))
            )

    def save(self, path: str, text: str, version: int, *, forget_earlier: bool = False) -> File:
        written = write_file(self.manager, path, text, version=version, forget_earlier=forget_earlier)
        if written.problem is not None:
            raise written.problem
        assert written.file is not None
        return written.file


class OneFile(FilePage):
    def get(self, request: HttpRequest, id: str, file: str) -> HttpResponse:
        shown = current = self.file()
        if "version" in request.GET:
            shown = self.earlier(current, _number(request.GET["version"]))
        links = {entry.path: self.url("persona-file", entry.public_id) for entry in tree(self.manager)}
        document = parse(shown.text)
        with owner_scope(self.persona.pk):
            versions = file_versions(self.manager).filter(memory=current.id)
            context = changes_in(versions, self.caller, request.GET.get("cursor"), with_lines=True)
            context |= {
                "withheld": current.id in withheld_files(self.manager),
                "aside": current.id in set_aside(),
            }
        html = render_markdown(document.body, path=shown.path, links=links)
        return self.render("file", file=current, shown=shown, header=document.header, html=html, **context)

    def post(self, request: HttpRequest, id: str, file: str) -> HttpResponse:
        """Go back to a version. Its text passes the gate again."""
        current = self.file()
        wanted = self.earlier(current, _number(request.POST.get("number")))
        self.save(current.path, wanted.text, _number(request.POST.get("version")))
        messages.success(request, f"The file reads as version {wanted.version} did.")
        return redirect(self.url("persona-file", file))


class New(FilePage):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        return self.render("edit", form=FileForm())

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        form = FileForm(request.POST)
        if saved := submit(form, lambda path, text, **_: self.save(path, text, 0)):
            return redirect(self.url("persona-file", saved.public_id))
        return self.render("edit", status=422, form=form)


class Edit(FilePage):
    def get(self, request: HttpRequest, id: str, file: str) -> HttpResponse:
        current = self.file()
        form = FileForm(initial={"path": current.path, "text": current.text})
        return self.render("edit", form=form, file=current, version=current.version)

    def post(self, request: HttpRequest, id: str, file: str) -> HttpResponse:
        version, form = _number(request.POST.get("version")), FileForm(request.POST)
        try:
            current = self.file()
        except NotFound:
            return self.render("edit", status=409, form=form, gone=True)
        if version == current.version:
            saved = submit(form, lambda path, **typed: self.save(current.path, version=version, **typed))
            if saved is not None:
                if saved.id != current.id:
                    messages.success(request, "Saved. The earlier versions are forgotten.")
                return redirect(self.url("persona-file", saved.public_id))
        # Read again, since another write may have come between that look and the save.
        current = self.file()
        stale = version != current.version
        return self.render(
            "edit",
            status=409 if stale else 422,
            form=form,
            file=current,
            version=current.version,
            stale=stale,
        )


class Delete(FilePage):
    def get(self, request: HttpRequest, id: str, file: str) -> HttpResponse:
        return self.render("delete_file", file=self.file())

    def post(self, request: HttpRequest, id: str, file: str) -> HttpResponse:
        delete_file(self.manager, self.file().path)
        messages.success(request, "The file is deleted, with its history.")
        return redirect(self.url("persona"))
