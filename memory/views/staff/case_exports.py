"""A case's exports: asking for one, watching it being made, and downloading it."""

from functools import partial

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect

from memory.case_exports.manage import exports_of, open_case_export, request_case_export
from memory.models import CaseExport
from memory.paging import page_of
from memory.views.staff.access_base import PAGE_SIZE
from memory.views.staff.cases import CasePage, SearchForm
from memory.views.submitting import submit
from policies.models import Case
from tenancy.ids import parse_id


class CaseExports(CasePage):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        case = self.case(id)
        return self.show(case, SearchForm(case, or_all=True))

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        case = self.case(id)
        form = SearchForm(case, request.POST, or_all=True)
        if not submit(form, partial(self.ask, case)):
            return self.show(case, form)
        messages.success(request, "The export has started. You can leave this page.")
        return redirect("staff:case-exports", id)

    def ask(self, case: Case, *, custodian: str, query: str) -> CaseExport:
        return request_case_export(
            self.staff, case.id, query=query, custodians=[custodian] if custodian else []
        )

    def show(self, case: Case, form: SearchForm) -> HttpResponse:
        cursor = self.request.GET.get("cursor")
        page = page_of(exports_of(self.staff, case.id), size=PAGE_SIZE, cursor=cursor)
        awaited = any(export.is_awaited for export in page.items)
        return self.render("exports", form, case=case, page=page, cursor=cursor, awaited=awaited)


class CaseExportFile(CasePage):
    def post(self, request: HttpRequest, id: str) -> FileResponse:
        """A POST, so that no prefetch is logged as a download."""
        file, name = open_case_export(self.staff, parse_id(CaseExport.PREFIX, id))
        return FileResponse(file, as_attachment=True, filename=name)
