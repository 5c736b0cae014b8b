"""What a new document would break for a client that was written against an old one."""

from collections.abc import Iterator
from typing import Any

from memory.api.openapi.document import resolved
from memory.api.openapi.schemas import Schema

_CEILINGS, _FLOORS = ("maximum", "maxLength", "maxItems"), ("minimum", "minLength", "minItems")


def breaking_changes(old: Schema, new: Schema) -> list[str]:
    comparison, found = _Comparison(old, new), []
    for path, methods in old["paths"].items():
        for method, was in methods.items():
            now = new["paths"].get(path, {}).get(method)
            changes = ["the route is gone"] if now is None else comparison.operation(was, now)
            found += [f"{method.upper()} {path}: {change}" for change in changes]
    return found


def _inputs(operation: Schema) -> Schema:
    """Its parameters and its body as one object, so that one set of rules covers them."""
    parts = {f"{each['in']} {each['name']}": each for each in operation["parameters"]}
    body = operation.get("requestBody", {})
    parts |= {f"body ({kind})": body | content for kind, content in body.get("content", {}).items()}
    return {
        "properties": {name: part["schema"] for name, part in parts.items()},
        "required": [name for name, part in parts.items() if part.get("required")],
    }


def _types(schema: Schema) -> set[str]:
    kinds = schema.get("type", ["string", "number", "boolean", "array", "object", "null"])
    found = {kinds} if isinstance(kinds, str) else set(kinds)
    return found | {"integer"} if "number" in found else found


class _Comparison:
    def __init__(self, old: Schema, new: Schema) -> None:
        self.old, self.new = old, new

    def operation(self, was: Schema, now: Schema) -> Iterator[str]:
        if was["operationId"] != now["operationId"]:
            yield "the operation was renamed"
        if was["security"] != now["security"] and now["security"]:
            yield "it needs another credential"
        yield from self.schema(_inputs(was), _inputs(now), "request", sent=True)
        for status, answer in was["responses"].items():
            if not status.startswith("2"):
                continue
            if status not in now["responses"]:
                yield f"answer {status} is gone"
                continue
            contents = now["responses"][status].get("content", {})
            for kind, content in answer.get("content", {}).items():
                if kind not in contents:
                    yield f"answer {status} is no longer {kind}"
                else:
                    yield from self.schema(content["schema"], contents[kind]["schema"], status, sent=False)

    def schema(self, was: Any, now: Any, at: str, *, sent: bool) -> Iterator[str]:
        """A client may go on sending all that it could, and receives no type that it couldn't."""
        was, now = resolved(was, self.old), resolved(now, self.new)
        narrow, wide = (was, now) if sent else (now, was)
        if not _types(narrow) <= _types(wide) or wide.get("format") not in (None, narrow.get("format")):
            yield f"{at} changed its type"
        if "enum" in now and (gone := [each for each in was.get("enum", ()) if each not in now["enum"]]):
            yield f"{at} lost the value {gone[0]}"
        if sent and _is_stricter(was, now):
            yield f"{at} accepts less"
        yield from self._properties(was, now, at, sent=sent)
        for part in ("items", "additionalProperties"):
            if isinstance(was.get(part), dict) and isinstance(now.get(part), dict):
                yield from self.schema(was[part], now[part], f"{at}[]", sent=sent)

    def _properties(self, was: Schema, now: Schema, at: str, *, sent: bool) -> Iterator[str]:
        before, after, kept = (
            set(was.get("required", ())),
            set(now.get("required", ())),
            now.get("properties", {}),
        )
        for name in sorted(after - before if sent else (before - after) & kept.keys()):
            yield f"{at}.{name} {'is now required' if sent else 'may now be absent'}"
        for name, inner in was.get("properties", {}).items():
            if name in kept:
                yield from self.schema(inner, kept[name], f"{at}.{name}", sent=sent)
            else:
                yield f"{at}.{name} is gone"


def _is_stricter(was: Schema, now: Schema) -> bool:
    return (
        any(now[name] < was.get(name, float("inf")) for name in _CEILINGS if name in now)
        or any(now[name] > was.get(name, float("-inf")) for name in _FLOORS if name in now)
        or ("enum" in now and "enum" not in was)
        or now.get("pattern") not in (None, was.get("pattern"))
    )
