from django.http import FileResponse
from django.urls import reverse
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right
from memory.access import access_export
from memory.api.base import PersonView
from memory.api.fields import Body, Choice
from memory.api.replies import Reply, site_url
from memory.api.shapes import Shape
from memory.lifecycle.exports import open_export, request_export
from memory.models import Export
from memory.models.exports import LIFETIME
from tenancy.ids import parse_id


class NewExport(Body):
    format = Choice(Export.Format.values, required=False)


class Exports(PersonView):
    needs = {"POST": Right.EXPORT}

    def post(self, request: Request) -> Response:
        body = self.body(NewExport)
        return self.write(lambda: Reply(202, value={"id": request_export(self.caller, **body).public_id}))


class OneExport(PersonView):
    needs = {"GET": Right.EXPORT}

    def get(self, request: Request, id: str) -> Response:
        return self.read(lambda: self._shape(access_export(self.caller, parse_id(Export.PREFIX, id))))

    def _shape(self, export: Export) -> Shape:
        url = site_url(self.request) + reverse("api:export-file", args=[export.public_id])
        ready = export.status == Export.Status.DONE
        return {
            "id": export.public_id,
            "format": export.format,
            "status": export.status,
            "download_url": url if ready else None,
            "size": export.size if ready else None,
            "created_at": export.created_at,
            "expires_at": export.created_at + LIFETIME,
        }


class ExportFile(PersonView):
    needs = {"GET": Right.EXPORT}

    def get(self, request: Request, id: str) -> FileResponse:
        file, name = open_export(self.caller, parse_id(Export.PREFIX, id))
        return FileResponse(file, as_attachment=True, filename=name)
