import hashlib
from typing import Any
from uuid import UUID

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right
from memory.access import access_import, visible_imports
from memory.api.base import PersonView
from memory.api.fields import Body, Text
from memory.api.idempotency import key_of, once
from memory.api.replies import Reply
from memory.api.shapes import Shape, proposal_shape
from memory.models import Import, Proposal
from memory.transfer.imports import cancel_import, proposals_of, require_importer, uploaded
from memory.transfer.receiving import receive_files
from memory.transfer.undo import plan_undo, undo_import
from memory.write.proposals import MOST_AT_ONCE, answer_each
from tenancy.errors import Invalid
from tenancy.ids import parse_id, public_id

RESULTS = ("memories", "proposals", "duplicates", "retracted", "repeated", "versions_left_out")


def import_shape(imported: Import) -> Shape:
    return {
        "id": imported.public_id,
        "status": imported.status,
        "progress": imported.progress,
        "format": imported.format or None,
        "conversations": imported.conversations,
        "user_messages": imported.user_messages,
        "notes": imported.notes,
        "tokens": {"received": imported.tokens_received, "counted": imported.tokens_counted},
        "tokens_kept": imported.tokens_kept,
        "tokens_dropped": imported.dropped,
        "results": dict.fromkeys(RESULTS, 0) | imported.results,
        "refused": imported.refused,
        "skipped": imported.skipped,
        "skipped_count": imported.skipped_count,
        "code": imported.code or None,
        "detail": imported.detail,
        "undo": "done" if imported.undone_at else "running" if imported.undo_asked_at else None,
        "size": imported.size,
        "created_at": imported.created_at,
        "finished_at": imported.finished_at,
    }


class Imports(PersonView):
    needs = {"GET": Right.INSPECT, "POST": Right.WRITE}

    def get(self, request: Request) -> Response:
        return self.read_list(lambda: visible_imports(self.caller), import_shape)

    def post(self, request: Request) -> Response:
        require_importer(self.caller)
        retried = key_of(request) is not None
        files: list[Any] = receive_files(request._request)
        if len(files) != 1:
            raise Invalid.field("file", "Send one file under this name, as multipart/form-data.")
        digest = hashlib.file_digest(files[0].file, "sha256").hexdigest() if retried else ""
        with uploaded(self.caller, files[0].file) as upload:
            return once(
                request,
                self.caller,
                lambda: Reply(202, value={"id": upload.start().public_id}),
                content=digest,
            )


class ImportView(PersonView):
    @property
    def import_id(self) -> UUID:
        return parse_id(Import.PREFIX, self.kwargs["id"])


class OneImport(ImportView):
    needs = {"GET": Right.INSPECT}

    def get(self, request: Request, id: str) -> Response:
        return self.read(lambda: import_shape(access_import(self.caller, self.import_id)))


class Cancel(ImportView):
    needs = {"POST": Right.WRITE}

    def post(self, request: Request, id: str) -> Response:
        self.body(Body)

        def action() -> Reply:
            imported = cancel_import(self.caller, self.import_id)
            return Reply(200, value={"id": imported.public_id, "status": imported.status})

        return self.write(action)


class Undo(ImportView):
    needs = {"GET": Right.INSPECT, "POST": Right.WRITE}

    def get(self, request: Request, id: str) -> Response:
        def shape() -> Shape:
            plan = plan_undo(self.caller, self.import_id)
            return {name: getattr(plan, name) for name in ("memories", "proposals", "staying", "restored")}

        return self.read(shape)

    def post(self, request: Request, id: str) -> Response:
        self.body(Body)
        return self.write(
            lambda: Reply(202, value={"id": undo_import(self.caller, self.import_id).public_id})
        )


class ImportProposals(ImportView):
    needs = {"GET": Right.INSPECT}

    def get(self, request: Request, id: str) -> Response:
        return self.read_list(
            lambda: proposals_of(self.caller, access_import(self.caller, self.import_id)),
            proposal_shape,
            oldest_first=True,
        )


class ProposalIds(Body):
    ids = serializers.ListField(child=Text(), min_length=1, max_length=MOST_AT_ONCE)


class ConfirmMany(PersonView):
    needs = {"POST": Right.WRITE}

    def post(self, request: Request) -> Response:
        ids = [parse_id(Proposal.PREFIX, each) for each in self.body(ProposalIds)["ids"]]

        def action() -> Reply:
            answers = zip(("confirmed", "left"), answer_each(self.caller, ids, keep=True), strict=True)
            return Reply(
                200, value={name: [public_id(Proposal.PREFIX, key) for key in keys] for name, keys in answers}
            )

        return self.write(action)
