"""A shorter way for a plain recall, which every chat turn waits for. All else goes through Django."""

import asyncio
import re
from collections.abc import Mapping
from contextvars import copy_context
from functools import cache
from http import HTTPStatus
from typing import Any, NamedTuple

from a2wsgi import WSGIMiddleware
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponse
from django.middleware.clickjacking import XFrameOptionsMiddleware
from django.middleware.security import SecurityMiddleware

from memory.api.errors import error_response
from memory.api.parsing import JSONRenderer
from memory.api.recall import retrieve_directly
from memory.recall.meaning import HeadStart
from memsteward.bodies import Application
from memsteward.idle_core import IdleCore
from memsteward.outage import watch
from tenancy.errors import Unavailable

RECALL = "/v1/memory/retrieve"
_JSON = re.compile(rb"application/json(; ?charset=utf-8)?", re.IGNORECASE)

Headers = tuple[tuple[bytes, bytes], ...]


class Answer(NamedTuple):
    status: int
    body: bytes
    headers: Headers = ()


def with_direct_recall(adapter: WSGIMiddleware) -> Application:
    """It goes inside `with_whole_bodies`, which makes the body one message and states its length."""
    core = IdleCore()

    async def application(scope: Any, receive: Any, send: Any) -> None:
        if (asked := _headers_if_plain_recall(scope)) is None:
            return await adapter(scope, receive, send)
        body, key = (await receive())["body"], hash(asked.get(b"authorization"))
        ahead = core.head_start(key, body)
        core.in_flight += 1
        try:
            loop, in_own_context = asyncio.get_running_loop(), copy_context().run
            answer = await loop.run_in_executor(adapter.executor, in_own_context, _answer, asked, body, ahead)
        finally:
            core.in_flight -= 1
        core.answered(key, answer.status)
        usual = _usual_headers(secure=scope.get("scheme") == "https")
        headers = (*usual, *answer.headers, (b"content-length", b"%d" % len(answer.body)))
        await send({"type": "http.response.start", "status": answer.status, "headers": headers})
        await send({"type": "http.response.body", "body": answer.body})
        return None

    return application


def _headers_if_plain_recall(scope: Any) -> dict[bytes, bytes] | None:
    """A query string, a repeated header, or a body that is empty or of another type is Django's to read."""
    if scope["type"] != "http" or (scope["method"], scope["path"]) != ("POST", RECALL):
        return None
    headers = dict(scope["headers"])
    if scope["query_string"] or len(headers) < len(scope["headers"]) or headers[b"content-length"] == b"0":
        return None
    return headers if _JSON.fullmatch(headers.get(b"content-type", b"")) else None


def _answer(headers: Mapping[bytes, bytes], body: bytes, ahead: HeadStart | None) -> Answer:
    if ahead:
        ahead.adopt()
    authorization, user_id = headers.get(b"authorization", b""), headers.get(b"x-user-id")
    try:
        if watch.database_is_down():
            raise Unavailable
        person = None if user_id is None else user_id.decode("latin-1")
        return Answer(HTTPStatus.OK.value, retrieve_directly(authorization.decode("latin-1"), person, body))
    except Exception as error:
        return _refusal(error)
    finally:
        close_old_connections()


def _refusal(error: Exception) -> Answer:
    response = error_response(error)
    if response.status_code == Unavailable.status:
        watch.suspect()
        response["Retry-After"] = "2"
    return Answer(response.status_code, JSONRenderer().render(response.data), _headers_of(response))


@cache
def _usual_headers(*, secure: bool) -> Headers:
    """Those that the view and Django's middleware put on every answer."""
    request, response = HttpRequest(), HttpResponse(headers={"Cache-Control": "no-store", "Allow": "POST"})
    vars(request)["is_secure"] = lambda: secure
    for middleware in (SecurityMiddleware, XFrameOptionsMiddleware):
        middleware(lambda _: response).process_response(request, response)
    return ((b"content-type", JSONRenderer.media_type.encode()), *_headers_of(response))


def _headers_of(response: HttpResponse) -> Headers:
    pairs = ((name.lower().encode(), value.encode("latin-1")) for name, value in response.items())
    return tuple(pair for pair in pairs if pair[0] != b"content-type")
