"""Read a request's body before a thread is spent on it, and never more of it than the limit."""

from collections.abc import Awaitable, Callable
from typing import Any

import orjson
from django.conf import settings

from memory.views import errors
from tenancy.errors import TooLarge

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Any, Any, Any], Awaitable[None]]


def with_whole_bodies(application: Application) -> Application:
    """Also gives a chunked body the Content-Length without which Django would read it as empty."""

    async def bounded(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await application(scope, receive, send)
        limit = settings.MAX_BODY_BYTES
        if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
            return await refuse_too_large(scope, send, limit)
        body, more = bytearray(), True
        while more:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > limit:
                return await refuse_too_large(scope, send, limit)

        unread = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        headers = [
            pair for pair in scope["headers"] if pair[0] not in (b"content-length", b"transfer-encoding")
        ]
        return await application(
            {**scope, "headers": [*headers, (b"content-length", b"%d" % len(body))]}, replay, send
        )

    return bounded


async def refuse_too_large(scope: Message, send: Send, limit: int) -> None:
    body = orjson.dumps({"code": TooLarge.code, "detail": f"A request body can be at most {limit:,} bytes."})
    headers, asked = [(b"content-type", b"application/json")], dict(scope["headers"])
    if errors.wants_page(asked.get(b"accept", b"").decode("latin-1"), htmx=b"hx-request" in asked):
        body, headers = errors.TOO_LARGE.response().content, [(b"content-type", b"text/html; charset=utf-8")]
    headers.append((b"content-length", b"%d" % len(body)))
    await send({"type": "http.response.start", "status": TooLarge.status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
