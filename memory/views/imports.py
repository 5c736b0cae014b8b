"""Bringing a history in: the upload, the list, one import's progress and report, and the undo."""

from collections.abc import Sequence
from io import BytesIO
from typing import IO, Any, NamedTuple

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from accounts.categories import SENSITIVE
from memory.access import access_import, visible_imports
from memory.models import Import, Proposal
from memory.paging import page_of
from memory.reasons import Reason
from memory.transfer import report
from memory.transfer.imports import cancel_import, proposals_of, read_import, start_import
from memory.transfer.receiving import receive_files
from memory.transfer.undo import plan_undo, undo_import
from memory.views.base import ConsoleView
from memory.views.wording import explain
from memory.write.proposals import MOST_AT_ONCE, answer_each
from tenancy.errors import Invalid, Paused, Refused, Stale
from tenancy.ids import parse_id
from tenancy.scope import owner_scope

PAGE_SIZE = 20


class ListForm(forms.Form):
    text = forms.CharField(
        label="Or paste a list",
        help_text="One memory a line, such as the saved memories that another assistant shows you.",
        widget=forms.Textarea(
            {"rows": 4, "dir": "auto", "placeholder": "I live in Lisbon\nI prefer short answers"}
        ),
        error_messages={"required": "Paste at least one line."},
    )


class Bar(NamedTuple):
    label: str
    tokens: int
    # In per cent. The smallest value still shows.
    width: str


def _bars(counts: Sequence[tuple[str, int]]) -> list[Bar]:
    most = max((count for _, count in counts), default=0) or 1
    return [
        Bar(label, count, f"{max(100 * count / most, 0.6) if count else 0:.2f}") for label, count in counts
    ]


class ImportsView(ConsoleView):
    section = "console:imports"

    def listing(self, *, status: int = 200, **changes: Any) -> HttpResponse:
        cursor = self.request.GET.get("cursor")
        with owner_scope(self.caller.principal_id):
            page = page_of(visible_imports(self.caller).defer("skipped"), size=PAGE_SIZE, cursor=cursor)
        context = {
            "form": ListForm(),
            "limit": settings.MAX_UPLOAD_BYTES,
            "page": page,
            "cursor": cursor,
            "rows": [(each, report.source_of(each)) for each in page.items],
            "working": any(each.is_working for each in page.items),
        }
        return self.page("imports/list.html", context | changes, status=status)

    def show(self, imported: Import) -> HttpResponse:
        return self.go_to(reverse("console:import", args=[imported.public_id]))


class Imports(ImportsView):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self.listing()

    def post(self, request: HttpRequest) -> HttpResponse:
        form = ListForm(request.POST)
        if form.is_valid():
            try:
                return self.show(start_import(self.caller, BytesIO(form.cleaned_data["text"].encode())))
            except (Paused, Refused, Stale) as problem:
                form.add_error("text", problem.detail)
        return self.listing(status=422, form=form)


# The middleware would read the whole body for its token before we knew the sender. `post` checks it.
@method_decorator(csrf_exempt, name="dispatch")
class NewImport(ImportsView):
    def post(self, request: HttpRequest) -> HttpResponse:
        files = [each.file for each in receive_files(request) if each.file]
        return csrf_protect(self._start)(request, files)

    def _start(self, request: HttpRequest, files: list[IO[bytes]]) -> HttpResponse:
        started: list[Import] = []
        try:
            started.extend(start_import(self.caller, file) for file in files)
        except (Paused, Refused, Stale) as problem:
            rest = f" Only the first {len(started)} of your files were taken." if started else ""
            return self.listing(status=422, file_error=problem.detail + rest)
        if not started:
            return self.listing(status=422, file_error="Choose a file first.")
        return self.show(started[0]) if len(started) == 1 else self.go_to(reverse("console:imports"))


class OneImport(ImportsView):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        cursor = request.GET.get("cursor")
        with owner_scope(self.caller.principal_id):
            imported = access_import(self.caller, parse_id(Import.PREFIX, id))
            waiting = proposals_of(self.caller, imported)
            page = page_of(waiting, size=MOST_AT_ONCE, cursor=cursor, oldest_first=True)
            waiting_count = waiting.count()
        refused = sorted(imported.refused.items(), key=lambda pair: -pair[1])
        context = {
            "imported": imported,
            "source": report.source_of(imported),
            "working": imported.is_working,
            "progress": report.progress_line(imported),
            "funnel": _bars(report.funnel(imported)),
            "dropped": _bars(report.dropped(imported)),
            "results": report.results(imported),
            "refused": [(explain(reason), count) for reason, count in refused],
            "unnamed": imported.skipped_count - len(imported.skipped),
            "page": page,
            "cursor": cursor,
            "waiting": waiting_count,
            "sensitive": SENSITIVE,
            "risky": Reason.INJECTION_RISK,
            "by_hand": (Reason.INJECTION_RISK, Reason.THIRD_PARTY),
        }
        return self.page("imports/one.html", context)


class Cancel(ImportsView):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        return self.show(cancel_import(self.caller, parse_id(Import.PREFIX, id)))


class Answer(ImportsView):
    """Only the proposals that were ticked, so none is confirmed unseen."""

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        imported, keep = read_import(self.caller, parse_id(Import.PREFIX, id)), "discard" not in request.POST
        ids = [parse_id(Proposal.PREFIX, each) for each in request.POST.getlist("ids")]
        if len(ids) > MOST_AT_ONCE:
            raise Invalid
        if not ids:
            messages.info(request, "Tick the suggestions to answer first.")
            return self.show(imported)
        answered, left = answer_each(self.caller, ids, keep=keep)
        if answered:
            done = f"{len(answered)} suggestion{pluralize(len(answered))} {'kept' if keep else 'discarded'}."
            messages.success(request, done)
        if left:
            messages.warning(
                request, f"{len(left)} could not be answered here. Any that still wait are in your inbox."
            )
        return self.show(imported)


class Undo(ImportsView):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        imported = read_import(self.caller, parse_id(Import.PREFIX, id))
        if imported.undo_asked_at:
            return self.show(imported)
        plan = plan_undo(self.caller, imported.id)
        context = {"imported": imported, "plan": plan, "unshown": plan.memories - len(plan.sample)}
        return self.page("imports/undo.html", context)

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        return self.show(undo_import(self.caller, parse_id(Import.PREFIX, id)))
