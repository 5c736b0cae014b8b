"""JSON in and out. What PostgreSQL or the JSON standard can't hold is refused here, once."""

from typing import Any

import orjson
from django.conf import settings
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer

from tenancy.errors import Invalid


class StrictJSONParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: Any, media_type: Any = None, parser_context: Any = None) -> dict[str, Any]:
        return parse_json(stream.read())


def parse_json(body: bytes) -> dict[str, Any]:
    try:
        # PowerShell and Notepad put a byte-order mark before UTF-8.
        data = orjson.loads(body.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        if "depth" in error.msg or "recursion" in error.msg:
            raise _too_deep() from None
        detail = f"The body is not valid JSON: {error.msg} (line {error.lineno}, column {error.colno})."
        raise Invalid(detail, code="invalid_json") from None
    if not isinstance(data, dict):
        raise Invalid("The body must be a JSON object.")
    for name, value in data.items():
        _check(name.replace("\0", "")[:64], [name, value], depth=1)
    return data


def _check(field: str, values: list[Any], depth: int) -> None:
    if depth > settings.MAX_JSON_DEPTH:
        raise _too_deep()
    for value in values:
        if isinstance(value, str):
            if "\0" in value:
                raise Invalid.field(field, "Text can't hold the NUL character.")
        elif isinstance(value, list):
            _check(field, value, depth + 1)
        elif isinstance(value, dict):
            _check(field, [*value, *value.values()], depth + 1)


def _too_deep() -> Invalid:
    return Invalid(f"The JSON is past the depth limit of {settings.MAX_JSON_DEPTH}.", code="too_deep")


class JSONRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else orjson.dumps(data, option=orjson.OPT_UTC_Z)


class AlwaysJSON(DefaultContentNegotiation):
    def select_renderer(
        self, request: Any, renderers: Any, format_suffix: Any = None
    ) -> tuple[BaseRenderer, str]:
        return renderers[0], renderers[0].media_type
