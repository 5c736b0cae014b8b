from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator

from memory.api.openapi.sections import DESCRIBED, SECTIONS

ABOUT = (
    "Long-term memory for AI assistants. Send chat turns to `POST /v1/turns`, and put the `context` of "
    "`POST /v1/memory/retrieve` into your prompt.\n\n"
    "Send `Authorization: Bearer KEY`. A service key also sends `X-User-Id` to say whom it acts for, a token "
    "acts for its own person, and an admin key works only under `/v1/admin/`. A read-only token can't write, "
    "and one that is bound to a project sees no other.\n\n"
    "Bodies are JSON, and an unknown field is refused. Times are ISO 8601. A list is `{items, next}`, and an "
    "error is `{code, detail}`, with `fields` when a field is at fault. Answers may gain fields and values."
)
_KEYS = {
    "key": {"type": "http", "scheme": "bearer", "description": "A service key, a token or an admin key."},
    "mem0Key": {
        "type": "apiKey",
        "in": "header",
        "name": "Authorization",
        "description": "`Token KEY`, as mem0's clients send it, or `Bearer KEY`.",
    },
}


@cache
def document() -> dict[str, Any]:
    """Shared by every request, so copy it before changing it. Its limits are this server's."""
    made: dict[str, Any] = SchemaGenerator().get_schema(public=True)
    order = list(dict.fromkeys(route.split()[1] for route in DESCRIBED))
    made["paths"] = dict(sorted(made["paths"].items(), key=lambda each: order.index(each[0])))
    made["info"]["description"] = ABOUT
    made["components"]["securitySchemes"] = _KEYS
    made["tags"] = [{"name": section.name, "description": section.about} for section in SECTIONS]
    return made


def resolved(part: dict[str, Any], within: dict[str, Any]) -> dict[str, Any]:
    """What a `$ref` points to, with whatever stands beside it."""
    if "$ref" not in part:
        return part
    *_, kind, name = part["$ref"].split("/")
    return {**within["components"][kind][name], **{key: part[key] for key in part if key != "$ref"}}
