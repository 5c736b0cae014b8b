"""The bot's own routes: tree, read, search, write and recall."""

from dataclasses import replace

from django.conf import settings
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Caller, Right
from memory.api import requests, shapes
from memory.api.errors import problem_body
from memory.api.fields import Body, Flag, Text, Whole
from memory.api.personas.base import PersonaView
from memory.api.personas.shapes import entry_shape, file_shape, whole_list
from memory.api.replies import Reply
from memory.personas.files import read_file, search, tree
from memory.personas.writing import delete_file, write_file
from memory.recall.retrieve import retrieve


class FileBody(Body):
    text = Text(allow_blank=True, trim_whitespace=False)
    pinned = Flag(required=False, allow_null=True)
    version = Whole(min_value=0, required=False, allow_null=True)
    forget_earlier = Flag(required=False)


class SearchBody(Body):
    query = Text(max_length=settings.MAX_QUERY_CHARS)
    limit = Whole(min_value=1, max_value=100, required=False)


class FilesView(PersonaView):
    @property
    def reader(self) -> Caller:
        """What an app reads here goes to its model, so it is given only what the bot would be."""
        return (
            self.caller if self.sender else replace(self.caller, rights=self.caller.rights - {Right.INSPECT})
        )


class Tree(FilesView):
    needs = {"GET": Right.LIST}

    def get(self, request: Request, id: str) -> Response:
        folder = request.query_params.get("folder", "")
        return self.read(lambda: whole_list([entry_shape(entry) for entry in tree(self.reader, folder)]))


class OneFile(FilesView):
    needs = {"GET": Right.LIST, "PUT": Right.WRITE_FILES, "DELETE": Right.WRITE_FILES}

    def get(self, request: Request, id: str, path: str) -> Response:
        return self.read(lambda: file_shape(read_file(self.reader, path)))

    def put(self, request: Request, id: str, path: str) -> Response:
        body = self.body(FileBody)

        def action() -> Reply:
            written = write_file(self.caller, path, **body)
            if written.problem is not None:
                return Reply(written.problem.status, value=problem_body(written.problem))
            assert written.file is not None
            return Reply(201 if written.created else 200, "file", written.file.id.hex)

        return self.write(action)

    def delete(self, request: Request, id: str, path: str) -> Response:
        def action() -> Reply:
            delete_file(self.caller, path)
            return Reply(204)

        return self.write(action)


class Search(FilesView):
    needs = {"POST": Right.LIST}

    def post(self, request: Request, id: str) -> Response:
        body = self.body(SearchBody)
        return self.read(
            lambda: whole_list([{"path": hit.path, "text": hit.text} for hit in search(self.reader, **body)])
        )


class Retrieve(PersonaView):
    needs = {"POST": Right.RECALL}

    def post(self, request: Request, id: str) -> Response:
        return Response(shapes.recall_shape(retrieve(self.caller, **self.body(requests.Retrieval))))
