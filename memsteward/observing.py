"""The outermost layer of the web server: each request gets an id, and is timed once it has been answered."""

import asyncio
import logging
import os
import re
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from time import perf_counter
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from tenancy import log_context, meters

logger = logging.getLogger("memsteward.requests")

LATENCY = meters.Histogram(
    "memsteward_request_seconds",
    "From a request's headers to the last byte of its answer.",
    ("route", "method"),
    (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0),
)
REQUESTS = meters.Counter("memsteward_requests", "Requests answered.", ("route", "method", "status"))
FLUSH_SECONDS = 2

_HEADER = b"x-request-id"
# What proxies make. Any other value could be somebody's words, and gets an id of ours in its place.
_PROXY_ID = re.compile(rb"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
# These are answered without Django's middleware.
_FIXED_ROUTES = {"/v1/memory/retrieve", "/mcp", "/mcp/", "/livez"}
_CLIENT_LEFT = 499


class _Answer:
    __slots__ = ("route", "status")

    def __init__(self) -> None:
        self.route, self.status = "", _CLIENT_LEFT


_answer: ContextVar[_Answer] = ContextVar("answer")


def name_route(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Django middleware. A path holds ids and links' secrets, so only its pattern is recorded."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.resolver_match and (answer := _answer.get(None)):
            answer.route = f"/{request.resolver_match.route}"
        return response

    return middleware


def observed(application: Callable[..., Awaitable[None]]) -> Callable[..., Awaitable[None]]:
    async def observing(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan":
            return await _while_flushing(application(scope, receive, send))
        if scope["type"] != "http":
            return await application(scope, receive, send)
        began, answer, request_id = perf_counter(), _Answer(), _request_id(scope)
        _answer.set(answer)
        log_context.fields.set({"request_id": request_id.decode()})

        async def send_with_id(message: Any) -> None:
            if message["type"] == "http.response.start":
                answer.status = message["status"]
                message = {**message, "headers": [*message.get("headers", ()), (_HEADER, request_id)]}
            await send(message)

        try:
            return await application(scope, receive, send_with_id)
        except Exception:
            answer.status = 500
            raise
        finally:
            _record(scope, answer, perf_counter() - began)

    return observing


def _request_id(scope: Any) -> bytes:
    for name, value in scope["headers"]:
        if name == _HEADER and _PROXY_ID.fullmatch(value):
            return bytes(value)
    return os.urandom(16).hex().encode()


def _record(scope: Any, answer: _Answer, seconds: float) -> None:
    route = answer.route or (scope["path"] if scope["path"] in _FIXED_ROUTES else "other")
    method = scope["method"] if scope["method"] in _METHODS else "other"
    LATENCY.observe(seconds, route, method)
    REQUESTS.add(route, method, str(answer.status))
    if settings.LOG_REQUESTS:
        facts = {"route": route, "method": method, "status": answer.status, "ms": round(seconds * 1000, 1)}
        logger.info("Answered", extra={"facts": facts})


async def _while_flushing(lifespan: Awaitable[None]) -> None:
    async def keep_flushing() -> None:
        while True:
            await asyncio.sleep(FLUSH_SECONDS)
            await asyncio.to_thread(meters.flush)

    flushing = asyncio.create_task(keep_flushing())
    try:
        await lifespan
    finally:
        flushing.cancel()
        meters.flush()
