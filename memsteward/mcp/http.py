"""/mcp: the credential, limits and errors of the API, and then the SDK's streamable HTTP."""

import asyncio
from collections.abc import Callable
from contextvars import copy_context
from importlib import import_module
from io import BytesIO
from typing import Any

from a2wsgi import WSGIMiddleware
from a2wsgi.wsgi import build_environ
from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.db import close_old_connections
from django.urls import reverse
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import JSONResponse

from accounts.oauth.connections import READ, WRITE
from accounts.oauth.consent import MCP_PATH
from memory.agents.identity import Agent, admit
from memory.api.errors import error_response
from memory.api.replies import site_url
from memsteward.outage import watch
from tenancy.errors import Unauthenticated, Unavailable

_PATHS = (MCP_PATH, f"{MCP_PATH}/")
_SERVER = "memsteward.mcp.server"
_HEADERS = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]


class WithMcp(WSGIMiddleware):
    """Django's adapter, but for one path. Tools run on its threads, so they share its database pool."""

    def __init__(self, app: Any, workers: int) -> None:
        super().__init__(app, workers=workers)
        self._mcp = CORSMiddleware(
            self._serve,
            allow_origins=settings.MCP_ORIGINS,
            allow_methods=["POST"],
            allow_headers=["*"],
            expose_headers=["WWW-Authenticate", "Retry-After"],
        )

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] == "http" and scope["path"] in _PATHS:
            return await self._mcp(scope, receive, send)
        return await super().__call__(scope, receive, send)

    async def _serve(self, scope: Any, receive: Any, send: Any) -> None:
        async def send_uncached(message: Any) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": [*message["headers"], *_HEADERS]}
            await send(message)

        admitted = await self._in_thread(_admit, scope)
        if isinstance(admitted, Agent):
            await import_module(_SERVER).serve(admitted, self._in_thread, scope, receive, send_uncached)
        else:
            await admitted(scope, receive, send_uncached)

    async def _in_thread(self, function: Callable[..., Any], *arguments: Any) -> Any:
        def job() -> Any:
            try:
                return function(*arguments)
            finally:
                close_old_connections()

        return await asyncio.get_running_loop().run_in_executor(self.executor, copy_context().run, job)


def _admit(scope: Any) -> Agent | JSONResponse:
    request = WSGIRequest(build_environ(scope, BytesIO()))  # type: ignore[arg-type]
    try:
        request.get_host()
        if watch.database_is_down():
            raise Unavailable
        agent = admit(request)
    except Exception as error:
        return _refusal(request, error)
    # The SDK is large and slow to load. So only a process that needs it has it, and no event loop waits.
    import_module(_SERVER)
    return agent


def _refusal(request: WSGIRequest, error: Exception) -> JSONResponse:
    answer = error_response(error)
    headers = {name: value for name, value in answer.items() if name == "Retry-After"}
    if answer.status_code == Unavailable.status:
        watch.suspect()
    if isinstance(error, Unauthenticated):
        # From here a client finds its way through OAuth.
        fault = 'error="invalid_token", ' if "Authorization" in request.headers else ""
        metadata = site_url(request) + reverse("oauth:resource")
        headers["WWW-Authenticate"] = f'Bearer {fault}resource_metadata="{metadata}", scope="{READ} {WRITE}"'
    return JSONResponse(answer.data, answer.status_code, headers)
