"""Short forms of JSON Schema, for answers, which have no serializers. Every value brings its own example."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any, TypeAlias

Schema: TypeAlias = dict[str, Any]

SITE = "https://memory.example.com"


def _value(kind: str, example: object, about: str, **more: object) -> Schema:
    return explained({"type": kind, **more, "examples": [example]}, about)


def explained(schema: Schema, about: str) -> Schema:
    return {**schema, "description": about} if about else schema


def text(example: str, about: str = "") -> Schema:
    return _value("string", example, about)


def whole(example: int, about: str = "") -> Schema:
    return _value("integer", example, about)


def number(example: float, about: str = "") -> Schema:
    return _value("number", example, about)


def flag(example: bool, about: str = "") -> Schema:
    return _value("boolean", example, about)


def moment(about: str = "") -> Schema:
    return _value("string", "2026-03-03T09:30:00Z", about, format="date-time")


def day(about: str = "") -> Schema:
    return _value("string", "2026-03-03", about, format="date")


def link(path: str, about: str = "") -> Schema:
    return text(SITE + path, about)


def anything(example: object, about: str = "") -> Schema:
    return explained({"examples": [example]}, about)


def one_of(values: Iterable[str], about: str = "", *, example: str | None = None) -> Schema:
    choices = [str(value) for value in values]
    return _value("string", example or choices[0], about, enum=choices)


def example_id(prefix: str) -> str:
    return f"{prefix}_{sha256(prefix.encode()).hexdigest()[:32]}"


def id_of(prefix: str, about: str = "") -> Schema:
    return _value("string", example_id(prefix), about, pattern=f"^{prefix}_[0-9a-f]{{32}}$")


def or_null(schema: Schema, *, usually: bool = True) -> Schema:
    """`usually` says whether the example is null."""
    widened = {**schema, "type": [schema["type"], "null"], **({"examples": [None]} if usually else {})}
    return widened | ({"enum": [*schema["enum"], None]} if "enum" in schema else {})


def list_of(items: Schema, about: str = "", *, empty: bool = False) -> Schema:
    return explained({"type": "array", "items": items, **({"examples": [[]]} if empty else {})}, about)


def map_of(values: Schema, example: dict[str, Any], about: str = "") -> Schema:
    return _value("object", example, about, additionalProperties=values)


def record(name: str = "", /, *, optional: Iterable[str] = (), **properties: Schema) -> Schema:
    """One with a name becomes a component of the document."""
    required = [each for each in properties if each not in optional]
    return {
        **({"title": name} if name else {}),
        "type": "object",
        "properties": properties,
        "required": required,
    }


def extended(base: Schema, name: str = "", /, **properties: Schema) -> Schema:
    optional = base["properties"].keys() - set(base["required"])
    return record(name, optional=optional, **base["properties"] | properties)


def page(items: Schema) -> Schema:
    return record(items=list_of(items), next=or_null(link("", "The next page's URL, or null on the last.")))


def example_of(schema: Schema) -> Any:
    if "examples" in schema:
        return schema["examples"][0]
    if "items" in schema:
        return [example_of(schema["items"])]
    return {name: example_of(inner) for name, inner in schema["properties"].items()}


def meanings_in(*records: Schema) -> dict[str, str]:
    """For a request whose fields are those of an answer."""
    properties = [pair for each in records for pair in each["properties"].items()]
    return {name: inner["description"] for name, inner in properties if "description" in inner}
