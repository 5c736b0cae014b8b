"""The two routes that take a file. Their bodies stream, and are read only once the sender is known."""

import asyncio

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from memsteward.bodies import Application, Message, Receive, Send, refuse_too_large
from tenancy.errors import Invalid, TooLarge

ROUTES = ("/v1/imports", "/imports/new")
# Of their own, so that a slow line never keeps a thread from a recall.
THREADS = 8
SILENCE_SECONDS = 60


def with_streamed_uploads(application: Application) -> Application:
    uploading: Application = WSGIMiddleware(WSGIHandler(), workers=THREADS)  # type: ignore[arg-type]

    async def routed(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST" or scope["path"] not in ROUTES:
            return await application(scope, receive, send)
        limit, headers = settings.MAX_UPLOAD_BYTES, dict(scope["headers"])
        if not headers.get(b"content-type", b"").lower().startswith(b"multipart/form-data"):
            return await application(scope, receive, send)
        if int(headers.get(b"content-length", 0)) > limit:
            return await refuse_too_large(scope, send, limit)
        if b"content-length" not in headers:
            # Django reads no further than this, and a chunked body says where it ends by itself.
            scope = {**scope, "headers": [*scope["headers"], (b"content-length", b"%d" % (limit + 1))]}
        return await uploading(scope, _bounded(receive, limit), send)

    return routed


def _bounded(receive: Receive, limit: int) -> Receive:
    """What it raises comes out of the view's read. Django would take half a body for a whole one."""
    received = 0

    async def bounded() -> Message:
        nonlocal received
        try:
            message = await asyncio.wait_for(receive(), SILENCE_SECONDS)
        except TimeoutError:
            message = {"type": "http.disconnect"}
        if message["type"] == "http.disconnect":
            raise Invalid("The upload broke off before its end.", code="upload_incomplete")
        received += len(message.get("body", b""))
        if received > limit:
            raise TooLarge(f"A request body can be at most {limit:,} bytes.")
        return message

    return bounded
