"""drf-spectacular's view inspector, answering from `sections` because the views carry no annotations."""

import re
from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent, append_meta
from rest_framework.serializers import Serializer

from accounts.callers import AGENT_RIGHTS, PERSON_RIGHTS, PERSONA_RIGHTS, Right
from memory.api import fields, requests
from memory.api.base import KeyedView, PersonView
from memory.api.mem0 import requests as mem0
from memory.api.mem0.base import Mem0View
from memory.api.openapi.failures import ERROR, SHARED, failures_of
from memory.api.openapi.glossary import GLOSSARY
from memory.api.openapi.operations import JSON, Answer, Operation
from memory.api.openapi.schemas import Schema, example_of, explained
from memory.api.openapi.sections import DESCRIBED
from memory.api.personas.base import PersonasView, PersonaView

_READING = (Right.RECALL, Right.LIST)
_PART = {"type": "object", "properties": {"type": {"type": "string"}, "text": {}}, "required": ["type"]}
_FIELDS: dict[type, Schema] = {
    requests.MessageContent: {"type": ["string", "array"], "items": _PART},
    mem0.Object: {"type": "object"},
    mem0.LastDay: {"type": "string", "format": "date"},
}
_USER_ID = {
    "name": "X-User-Id",
    "in": "header",
    "description": "Whom a service key acts for; it is required with one. A token needs none.",
    "schema": {"type": "string", "pattern": "^[!-~]{1,200}$"},
}
_RETRY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "For 24 hours, a retry under the same key changes nothing and gets the same status.",
    "schema": {"type": "string", "pattern": "^[ -~]{1,255}$"},
}
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}


class Inspector(AutoSchema):
    def get_operation(self, path: str, path_regex: str, path_prefix: str, method: str, registry: Any) -> Any:
        """A route with no description is left out, and a test names it."""
        if f"{method} {path}" not in DESCRIBED:
            return None
        self.registry, self.path, self.method = registry, path, method
        section, operation = DESCRIBED[f"{method} {path}"]
        self.meanings = {**GLOSSARY, **operation.fields}
        keyed, personal = isinstance(self.view, KeyedView), isinstance(self.view, PersonView)
        needs = getattr(self.view, "needs", {}).get(method)
        writes = method != "GET" and needs not in _READING
        failures = failures_of(operation, keyed=keyed, personal=personal, writes=writes)
        headers = _user_header(self.view)
        headers += [_RETRY_KEY] if writes and operation.takes_retry_key else []
        who = _who(self.view, operation, needs)
        described = {
            "operationId": operation.name,
            "summary": operation.summary,
            "description": f"{operation.about} {who}".strip(),
            "tags": [section.name],
            "security": [{"mem0Key" if isinstance(self.view, Mem0View) else "key": []}] if keyed else [],
            "parameters": [*self._in_path(operation), *self._in_query(operation), *headers],
            "responses": {
                **{str(status): self._answer(answer) for status, answer in operation.answers.items()},
                **{str(status): self._failure(status, codes) for status, codes in failures.items()},
            },
        }
        return described | ({} if operation.body is None else {"requestBody": self._body(operation)})

    def _in_path(self, operation: Operation) -> list[Schema]:
        names = re.findall(r"{(\w+)}", self.path)
        return [
            _parameter(name, "path", schema, required=True) | {"example": example_of(schema)}
            for name, schema in zip(names, operation.ids, strict=True)
        ]

    def _in_query(self, operation: Operation) -> list[Schema]:
        return [
            _parameter(name, "query", self._map_serializer_field(field, "request"), required=field.required)
            | ({"example": operation.query_example[name]} if name in operation.query_example else {})
            for serializer in operation.query
            for name, field in serializer().fields.items()
        ]

    def _body(self, operation: Operation) -> Schema:
        body = operation.body
        assert body is not None
        schema = body if isinstance(body, dict) else self._map_basic_serializer(body(), "request")
        content = {"schema": schema, **({} if operation.example is None else {"example": operation.example})}
        return {"required": bool(schema.get("required")), "content": {operation.media_type: content}}

    def _answer(self, answer: Answer) -> Schema:
        if answer.schema is None:
            return {"description": answer.about}
        content: Schema = {"schema": self._referring(answer.schema)}
        if answer.schema:
            content["example"] = example_of(answer.schema)
        return {"description": answer.about, "content": dict.fromkeys(answer.media_types, content)}

    def _failure(self, status: int, codes: dict[str, str]) -> Schema:
        code, detail = next(iter(codes.items()))
        failure = {
            "description": " ".join(f"`{code}`: {about}" for code, about in codes.items()),
            "content": {
                JSON: {"schema": self._referring(ERROR), "example": {"code": code, "detail": detail}}
            },
            **({"headers": _RETRY_AFTER} if status == 429 else {}),
        }
        # Most routes fail in the same words, so each such answer is written once.
        return self._component("responses", "_or_".join(codes), failure) if _is_shared(codes) else failure

    def _referring(self, schema: Any) -> Any:
        """With each named record moved to the components."""
        if not isinstance(schema, dict):
            return schema
        inner = {name: self._referring(value) for name, value in schema.items()}
        if not isinstance(title := schema.get("title"), str) or schema["type"] != "object":
            return inner
        about = inner.pop("description", "")
        return explained(self._component("schemas", title, inner), about)

    def _component(self, kind: str, name: str, schema: Schema) -> Schema:
        component = ResolvedComponent(name, kind, schema, object=name)
        self.registry.register_on_missing(component)
        if self.registry[component].schema != schema:
            raise ValueError(f"Two different {kind} are both named {name}.")
        return dict(component.ref)

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Schema:
        schema: Schema = super()._map_basic_serializer(serializer, direction)
        # A serializer's docstring is written for those who maintain it.
        schema.pop("description", None)
        return schema | ({"additionalProperties": False} if isinstance(serializer, fields.Body) else {})

    def _map_serializer_field(self, field: Any, direction: Any, bypass_extensions: bool = False) -> Schema:
        if isinstance(field, Serializer):
            schema = self._map_basic_serializer(field, direction)
        elif isinstance(field, mem0.Fixed):
            kind = "boolean" if isinstance(field.only, bool) else "string"
            return {"type": kind, "enum": [field.only], "description": "Accepted only with this value."}
        elif type(field) in _FIELDS:
            schema = append_meta(_FIELDS[type(field)], self._get_serializer_field_meta(field, direction))
        elif isinstance(getattr(field, "child", None), Serializer):
            schema = {"type": "array", "items": self._map_basic_serializer(field.child, direction)}
        else:
            schema = super()._map_serializer_field(field, direction, bypass_extensions)
        schema = {name: value for name, value in schema.items() if name != "x-spec-enum-id"}
        if "default" in schema and schema["default"] is None:
            del schema["default"]
        self._insert_field_validators(field, schema)
        return explained(schema, self.meanings.get(field.field_name, ""))


def _is_shared(codes: dict[str, str]) -> bool:
    return all(SHARED.get(code) == about for code, about in codes.items())


def _parameter(name: str, place: str, schema: Schema, *, required: bool) -> Schema:
    bare = {key: value for key, value in schema.items() if key not in ("description", "examples")}
    return explained(
        {"name": name, "in": place, "required": required, "schema": bare}, schema.get("description", "")
    )


def _user_header(view: object) -> list[Schema]:
    if isinstance(view, PersonaView | PersonasView):
        return [
            _USER_ID
            | {"description": "With a service key: a manager to act as. Without it, it acts as the app."}
        ]
    return (
        [_USER_ID | {"example": "ada"}]
        if isinstance(view, PersonView) and not isinstance(view, Mem0View)
        else []
    )


def _who(view: object, operation: Operation, needs: Right | None) -> str:
    if not isinstance(view, KeyedView):
        return "It needs no key."
    if isinstance(view, PersonaView) and needs in PERSONA_RIGHTS:
        return "It takes a service key, a manager's token or the persona's own."
    if isinstance(view, PersonaView | PersonasView):
        return "It takes a service key or a manager's token."
    if operation.roles:
        return f"It needs an admin key with the role {' or '.join(f'`{role}`' for role in operation.roles)}."
    if needs is None or needs in AGENT_RIGHTS:
        return "It takes a service key, a personal token or an agent token."
    return (
        "It takes a service key or a personal token." if needs in PERSON_RIGHTS else "It takes a service key."
    )
