"""Checkpoints, snapshots and their import."""

import hashlib
from io import BytesIO
from typing import Any

from django.conf import settings
from django.http import FileResponse
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right
from memory.api.fields import Body, Choice, Moment, Name, Text
from memory.api.personas.base import PersonasView, PersonaView
from memory.api.personas.shapes import checkpoint_shape, persona_shape
from memory.api.replies import Reply
from memory.api.shapes import Shape
from memory.api.staff_idempotency import once_for_staff
from memory.models import Checkpoint
from memory.personas import history, snapshots
from memory.personas.importing import import_snapshot
from memory.personas.managers import MAX_NAME_CHARS, first_manager
from tenancy.ids import parse_id


class NewCheckpoint(Body):
    name = Name(max_length=MAX_NAME_CHARS)


class Chosen(Body):
    paths = serializers.ListField(child=Text(trim_whitespace=False), max_length=2 * settings.MAX_FILES)
    as_of = Moment(required=False, allow_null=True)
    checkpoint = Name(required=False, allow_null=True)
    facets = serializers.ListField(child=Choice(list(snapshots.FACETS)), required=False, max_length=10)


class Confirmed(Chosen):
    digest = Name(required=False, allow_null=True)
    previewed_at = Moment(required=False, allow_null=True)


class Upload(Body):
    file = serializers.FileField()
    name = Name(max_length=MAX_NAME_CHARS, required=False)


class Checkpoints(PersonaView):
    needs = {"GET": Right.INSPECT, "POST": Right.CHANGE_SETTINGS}

    def get(self, request: Request, id: str) -> Response:
        return self.read_list(lambda: history.checkpoints_of(self.caller), checkpoint_shape)

    def post(self, request: Request, id: str) -> Response:
        name = self.body(NewCheckpoint)["name"]
        return self.write(lambda: Reply(201, "checkpoint", history.name_checkpoint(self.caller, name).id.hex))


class OneCheckpoint(PersonaView):
    needs = {"DELETE": Right.CHANGE_SETTINGS}

    def delete(self, request: Request, id: str, checkpoint: str) -> Response:
        def action() -> Reply:
            history.remove_checkpoint(self.caller, parse_id(Checkpoint.PREFIX, checkpoint))
            return Reply(204)

        return self.write(action)


class Preview(PersonaView):
    needs = {"POST": Right.EXPORT}

    def post(self, request: Request, id: str) -> Response:
        selection = snapshots.Selection(**self.body(Chosen))

        def shape() -> Shape:
            snapshot = snapshots.preview(self.caller, selection)
            return {
                name: getattr(snapshot, name) for name in ("contents", "unmatched", "digest", "previewed_at")
            }

        return self.read(shape)


class Snapshots(PersonaView):
    needs = {"POST": Right.EXPORT}

    def post(self, request: Request, id: str) -> FileResponse:
        body = self.body(Confirmed)
        digest = body.pop("digest", None)
        snapshot = snapshots.take(self.caller, snapshots.Selection(**body), digest=digest)
        response = FileResponse(BytesIO(snapshot.zipped()), as_attachment=True, filename=snapshots.FILE_NAME)
        response["X-Unmatched-Paths"] = len(snapshot.unmatched)
        return response


class Imports(PersonasView):
    parser_classes: Any = (MultiPartParser,)

    def post(self, request: Request) -> Response:
        body = self.body(Upload)
        data, name = body["file"].read(), body.get("name")

        def action() -> Response:
            manager_id = first_manager(self.sender) if self.sender else None
            persona, files, skipped = import_snapshot(
                self.credential.actor, data, name=name, manager_id=manager_id
            )
            return Response({**persona_shape(persona), "files": files, "skipped": skipped}, 201)

        return once_for_staff(request, action, shown_once=(), asked=[name, hashlib.sha256(data).hexdigest()])
