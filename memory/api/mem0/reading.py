"""Ping, get, get_all, search and history."""

from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Caller, Right
from memory import access
from memory.api.mem0 import requests, shapes
from memory.api.mem0.base import Mem0View
from memory.api.replies import site_url
from memory.api.shapes import Shape
from memory.mem0.filters import Filter, read_filter
from memory.mem0.finding import listed, search
from memory.models import Memory
from tenancy.errors import Forbidden
from tenancy.ids import parse_id, public_id
from tenancy.scope import owner_scope


class Ping(Mem0View):
    def get(self, request: Request) -> Response:
        organisation = self.credential.organisation
        return Response(
            {
                "status": "ok",
                "org_id": public_id("org", organisation.id),
                "project_id": organisation.slug,
                # The client would send it to its maker's telemetry.
                "user_email": None,
            }
        )


def _filter_of(body: dict[str, Any]) -> Filter:
    """The arguments beside `filters` are short forms of more conditions."""
    more = [{name: body[name]} for name in ("metadata", "categories", "keywords") if body.get(name)]
    for name, operator in (("start_date", "gte"), ("end_date", "lte")):
        if name in body:
            more.append({"created_at": {operator: body[name]}})
    return read_filter({"AND": [body["filters"], *more]} if more else body["filters"])


class Filtered(Mem0View):
    def act_under(self, wanted: Filter) -> Caller:
        caller = self.act_for(wanted.user_id)
        if wanted.on_metadata and Right.INSPECT not in caller.rights:
            raise Forbidden("This token can't read metadata, agent_id, app_id or run_id, or filter by them.")
        return caller


class Listing(Filtered):
    needs = {"POST": Right.LIST}
    parameters = {"POST": requests.Paging}

    def post(self, request: Request) -> Response:
        body = self.body(requests.Listing) | self.asked
        wanted, page, size = _filter_of(body), body.get("page", 1), body.get("page_size", 100)
        caller = self.act_under(wanted)

        def link(number: int) -> str:
            return f"{site_url(request)}{request.path}?page={number}&page_size={size}"

        def listing() -> Shape:
            rows = listed(
                caller, wanted.where, expired=body["show_expired"], superseded=not body["latest_only"]
            )
            count, memories = rows.count(), list(rows[(page - 1) * size : page * size])
            return {
                "count": count,
                "next": link(page + 1) if page * size < count else None,
                "previous": link(page - 1) if page > 1 else None,
                "results": shapes.only(shapes.memory_shapes(caller, memories), body.get("fields")),
            }

        return self.read(listing)


class Search(Filtered):
    needs = {"POST": Right.RECALL}

    def post(self, request: Request) -> Response:
        body = self.body(requests.Search)
        wanted = _filter_of(body)
        caller = self.act_under(wanted)
        items = search(caller, body["query"], wanted.where, top_k=body["top_k"], threshold=body["threshold"])
        with owner_scope(caller.principal_id):
            results = shapes.memory_shapes(caller, [item.memory for item in items])
        for result, item in zip(results, items, strict=True):
            result["score"] = min(max(item.score, 0), 1)
        return Response({"results": shapes.only(results, body.get("fields"))})


class History(Mem0View):
    needs = {"GET": Right.INSPECT}

    def get(self, request: Request, id: str) -> Response:
        memory_id = parse_id(Memory.PREFIX, id)
        caller = self.enter(self.owner_of_memory(memory_id))

        def history() -> Any:
            (memory,) = shapes.memory_shapes(caller, [access.access_memory(caller, memory_id)])
            versions = access.versions_of(caller, memory_id).order_by("number")
            quoted = access.evidence_of(caller, memory_id).exclude(quote="").order_by("occurred_at")
            return shapes.history_shapes(memory, list(versions), [each.quote for each in quoted[:1]])

        return self.read(history)
