"""A shorter way into Django for recall. The general adapter crosses between threads for the body and for
each part of the answer, which a streamed download needs and a chat turn should not pay for."""

import asyncio
from io import BytesIO
from typing import Any

from a2wsgi import WSGIMiddleware
from a2wsgi.wsgi import build_environ

from memsteward.bodies import Application, Message

RECALL = "/v1/memory/retrieve"


def with_direct_recall(adapter: WSGIMiddleware) -> Application:
    """It goes inside `with_whole_bodies`, which makes the body one message."""

    def answer(scope: Any, body: Any) -> tuple[Message, Message]:
        start: Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            start["status"] = int(status[:3])
            start["headers"] = [(name.lower().encode(), value.encode("latin-1")) for name, value in headers]

        response: Any = adapter.app(build_environ(scope, body), start_response)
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
