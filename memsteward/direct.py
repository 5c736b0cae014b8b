"""A shorter way into Django for recall. The general adapter crosses between threads for the body and for
each part of the answer, which a streamed download needs and a chat turn should not pay for."""

import asyncio
from io import BytesIO
from typing import Any

from a2wsgi import WSGIMiddleware
from a2wsgi.wsgi import build_environ
from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIHandler
from django.urls import resolve
from django.utils.module_loading import import_string

from memsteward.bodies import Application, Message

RECALL = "/v1/memory/retrieve"
# The rest of the middleware is for pages: sessions, forms, messages and static files.
MIDDLEWARE = (
    "django.middleware.security.SecurityMiddleware",
    "memsteward.middleware.refuse_nul",
    "memsteward.outage.fail_fast",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
)


class RecallHandler(WSGIHandler):
    """The ordinary view, with its route looked up once."""

    def load_middleware(self, is_async: bool = False) -> None:
        match = resolve(RECALL)

        def view(request: Any) -> Any:
            request.resolver_match = match
            return match.func(request).render()

        chain = convert_exception_to_response(view)
        for name in reversed(MIDDLEWARE):
            chain = convert_exception_to_response(import_string(name)(chain))
        self._middleware_chain = chain


def with_direct_recall(adapter: WSGIMiddleware) -> Application:
    """It goes inside `with_whole_bodies`, which makes the body one message."""
    handler = RecallHandler()

    def answer(scope: Any, body: Any) -> tuple[Message, Message]:
        start: Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            start["status"] = int(status[:3])
            start["headers"] = [(name.lower().encode(), value.encode("latin-1")) for name, value in headers]

        response: Any = handler(build_environ(scope, body), start_response)  # type: ignore[arg-type]
        try:
            return start, {"type": "http.response.body", "body": b"".join(response)}
        finally:
            response.close()

    async def application(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http" or scope["path"] != RECALL:
            return await adapter(scope, receive, send)
        body = BytesIO((await receive())["body"])
        for message in await asyncio.get_running_loop().run_in_executor(
            adapter.executor, answer, scope, body
        ):
            await send(message)
        return None

    return application
