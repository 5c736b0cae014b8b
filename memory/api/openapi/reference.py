"""The document laid out for reading: flat tables of fields, and a command to copy."""

import json
import shlex
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from memory.api.openapi.document import document, resolved
from memory.api.openapi.operations import JSON
from memory.api.openapi.schemas import Schema

_BOUNDS = {
    "minimum": "at least {:,}",
    "maximum": "at most {:,}",
    "maxLength": "up to {:,} characters",
    "maxItems": "up to {:,} items",
}


class Field(NamedTuple):
    name: str
    kind: str
    required: bool
    about: str
    values: list[str]


class Reply(NamedTuple):
    status: str
    about: str
    fields: list[Field]
    example: str


class Entry(NamedTuple):
    name: str
    method: str
    path: str
    summary: str
    about: str
    parameters: list[Field]
    body: list[Field]
    command: str
    answers: list[Reply]
    failures: list[Reply]


def entries_of(tag: str, site: str) -> list[Entry]:
    return [
        _entry(method.upper(), path, operation, site)
        for path, methods in document()["paths"].items()
        for method, operation in methods.items()
        if tag in operation["tags"]
    ]


def _entry(method: str, path: str, operation: Schema, site: str) -> Entry:
    replies = [_reply(status, resolved(each, document())) for status, each in operation["responses"].items()]
    return Entry(
        operation["operationId"],
        method,
        path,
        operation["summary"],
        operation["description"],
        [_parameter(each) for each in operation["parameters"]],
        list(_fields(_content(operation.get("requestBody", {})).get("schema", {}))),
        _command(method, site + path, operation),
        [each for each in replies if each.status.startswith("2")],
        [each for each in replies if not each.status.startswith("2")],
    )


def _content(holder: Schema) -> Schema:
    return next(iter(holder.get("content", {}).values()), {})


def _reply(status: str, answer: Schema) -> Reply:
    content = _content(answer)
    example = _written(content["example"]) if "example" in content else ""
    return Reply(status, answer["description"], list(_fields(content.get("schema", {}))), example)


def _written(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def _parameter(parameter: Schema) -> Field:
    described = {**parameter["schema"], "description": parameter.get("description", "")}
    field = _field(parameter["name"], described, required=parameter.get("required", False))
    return field._replace(kind=f"{parameter['in']} · {field.kind}")


def _fields(schema: Schema, prefix: str = "") -> Iterator[Field]:
    schema = resolved(schema, document())
    if "items" in schema:
        yield from _fields(schema["items"], prefix and f"{prefix[:-1]}[].")
    for name, inner in schema.get("properties", {}).items():
        yield _field(prefix + name, resolved(inner, document()), required=name in schema.get("required", ()))
        yield from _fields(inner, f"{prefix}{name}.")


def _field(name: str, schema: Schema, *, required: bool) -> Field:
    kinds = schema.get("type", "any")
    notes = [kinds if isinstance(kinds, str) else " or ".join(kinds)]
    notes += [schema["format"]] if "format" in schema else []
    notes += [words.format(schema[bound]) for bound, words in _BOUNDS.items() if bound in schema]
    notes += [f"default {json.dumps(schema['default'])}"] if "default" in schema else []
    choices = schema.get("enum") or schema.get("items", {}).get("enum", ())
    values = [each if isinstance(each, str) else json.dumps(each) for each in choices if each is not None]
    return Field(name, ", ".join(notes), required, schema.get("description", ""), values)


def _command(method: str, url: str, operation: Schema) -> str:
    given = [each for each in operation["parameters"] if "example" in each]
    path, query, headers = (
        {each["name"]: each["example"] for each in given if each["in"] == place}
        for place in ("path", "query", "header")
    )
    url = url.format_map({name: quote(value) for name, value in path.items()})
    url += f"?{urlencode(query)}" if query else ""
    lines = [f"curl {'' if method == 'GET' else f'-X {method} '}{shlex.quote(url)}"]
    lines += ['-H "Authorization: Bearer $KEY"'] if operation["security"] else []
    lines += [f'-H "{name}: {value}"' for name, value in headers.items()]
    for media_type, content in operation.get("requestBody", {}).get("content", {}).items():
        if media_type == JSON:
            body = _written(content["example"]).replace("\n", "\n  ")
            lines += [f'-H "Content-Type: {JSON}"', f"-d {shlex.quote(body)}"]
        else:
            lines += [f"-F {shlex.quote(f'{name}={value}')}" for name, value in content["example"].items()]
    return " \\\n  ".join(lines)
