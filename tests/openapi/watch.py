"""Checks every answer that an API view gives during the tests against the OpenAPI document.

The published schemas allow further fields, so that clients survive new ones. Here they allow none.
"""

import re
from contextlib import contextmanager
from functools import cache

import jsonschema_rs
import orjson
import pytest
from django.contrib.admindocs.views import simplify_regex
from rest_framework.response import Response

from memory.api.base import JSONView
from memory.api.openapi.document import document, resolved
from memory.api.openapi.operations import JSON
from memory.api.openapi.sections import DESCRIBED

ADVICE = "Bring memory/api/openapi/sections up to date, then run `memsteward openapi docs/openapi.json`."


def template_of(route):
    return re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", simplify_regex(route))


def closed(schema):
    if isinstance(schema, list):
        return [closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    inner = {name: closed(value) for name, value in resolved(schema, document()).items()}
    return {"additionalProperties": False, **inner} if "required" in inner and "type" in inner else inner


def faults_in(value, schema):
    return _faults(jsonschema_rs.Draft202012Validator(closed(schema), validate_formats=True), value)


def _faults(validator, value):
    return [
        f"{'.'.join(map(str, each.instance_path))}: {each.message}" for each in validator.iter_errors(value)
    ]


@cache
def _validator(method, path, status):
    content = resolved(document()["paths"][path][method]["responses"][status], document()).get("content", {})
    schema = closed(content[JSON]["schema"]) if JSON in content else {"type": "null"}
    return jsonschema_rs.Draft202012Validator(schema, validate_formats=True)


def faults_of_answer(request, response):
    path, method = template_of(f"/{request.resolver_match.route}"), request.method.lower()
    operation, status = document()["paths"].get(path, {}).get(method), str(response.status_code)
    # Another test names a route that has no description, and a 500 is for its own test to judge.
    if operation is None or status == "500":
        return []
    if status not in operation["responses"]:
        faults = [f"this status is not described: {getattr(response, 'data', '')}"]
    elif isinstance(response, Response):
        sent = orjson.loads(orjson.dumps(response.data, option=orjson.OPT_UTC_Z))
        faults = _faults(_validator(method, path, status), sent)
    elif not response.streaming:
        faults = _faults(_validator(method, path, status), orjson.loads(response.content))
    else:
        described = operation["responses"][status].get("content", {})
        faults = [] if response["Content-Type"].split(";")[0] in described else [response["Content-Type"]]
    return [f"{request.method} {path} → {status}: {fault}" for fault in faults]


def faults_of_use(view, serializer):
    """A view may validate only with the serializers that its description names."""
    route = f"{view.request.method} {template_of(f'/{view.request.resolver_match.route}')}"
    if route not in DESCRIBED or not serializer._declared_fields:
        return []
    operation = DESCRIBED[route][1]
    known = {
        name for each in (operation.body, *operation.query) for name in getattr(each, "_declared_fields", ())
    }
    fits = serializer is operation.body or serializer._declared_fields.keys() <= known
    return (
        []
        if fits or isinstance(operation.body, dict)
        else [f"{route}: {serializer.__name__} is not described"]
    )


@contextmanager
def watching():
    """Yields the list to which faults are added. It also sees the `site` fixture's threads."""
    faults, finalize = [], JSONView.finalize_response

    def checked(view, request, response, *args, **kwargs):
        if request.resolver_match is not None:
            faults.extend(faults_of_answer(request, response))
        return finalize(view, request, response, *args, **kwargs)

    def noting(read):
        def noted(view, serializer):
            faults.extend(faults_of_use(view, serializer))
            return read(view, serializer)

        return noted

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(JSONView, "finalize_response", checked)
        for name in ("body", "query"):
            patch.setattr(JSONView, name, noting(getattr(JSONView, name)))
        yield faults
