from django.http import FileResponse
from django.urls import reverse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.cases import CaseView
from memory.api.fields import Body, Name, Text
from memory.api.replies import site_url
from memory.api.shapes import Shape
from memory.case_exports.manage import access_case_export, exports_of, open_case_export, request_case_export
from memory.lifecycle.discovery import MAX_SEARCH_CHARS
from memory.models import CaseExport
from policies.cases.manage import MAX_CUSTODIANS
from policies.models import Case
from tenancy.ids import parse_id, public_id


class CaseExportBody(Body):
    query = Text(max_length=MAX_SEARCH_CHARS, allow_blank=True, required=False)
    custodians = serializers.ListField(child=Name(), required=False, min_length=1, max_length=MAX_CUSTODIANS)


class CaseExportView(CaseView):
    def shape(self, export: CaseExport) -> Shape:
        url = site_url(self.request) + reverse("api:case-export-file", args=[export.public_id])
        ready = export.status == CaseExport.State.DONE
        return {
            "id": export.public_id,
            "case_id": public_id(Case.PREFIX, export.case_id),
            "status": export.status,
            "download_url": url if ready else None,
            "records": export.records,
            "size": export.size or None,
            "sha256": export.sha256 or None,
            "created_at": export.created_at,
            "expires_at": export.expires_at,
        }


class CaseExports(CaseExportView):
    def get(self, request: Request, id: str) -> Response:
        return self.listing(exports_of(self.staff, parse_id(Case.PREFIX, id)), self.shape)

    def post(self, request: Request, id: str) -> Response:
        export = request_case_export(self.staff, self.case(id).id, **self.body(CaseExportBody))
        return Response(self.shape(export), 202)


class OneCaseExport(CaseExportView):
    def get(self, request: Request, id: str) -> Response:
        return Response(self.shape(access_case_export(self.staff, parse_id(CaseExport.PREFIX, id))))


class CaseExportFile(CaseExportView):
    def get(self, request: Request, id: str) -> FileResponse:
        file, name = open_case_export(self.staff, parse_id(CaseExport.PREFIX, id))
        return FileResponse(file, as_attachment=True, filename=name)
