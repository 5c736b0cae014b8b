"""`memsteward mcp`: stdio for desktop clients. It hands each call to a running server's /mcp.

So it needs no database and no model, and can do no more than its key can.
"""

import os
import signal
from typing import Any
from urllib.parse import urlsplit

import anyio
import httpx
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from memsteward.embedded.messages import StartupError, say
from memsteward.mcp.results import failure
from memsteward.release import version

# Whatever the client speaks. In this version a request to a stateless server needs no more than its body.
PROTOCOL = "2025-11-25"


class Failed(MCPError):
    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(types.INTERNAL_ERROR, detail)
        self.reason = reason


class Bridge:
    def __init__(self, http: httpx.AsyncClient, url: str) -> None:
        self._http, self._url = http, url

    async def ask(self, method: str, **params: Any) -> dict[str, Any]:
        """Not the SDK's client, which would drop the server's reason for refusing a key."""
        try:
            response = await self._http.post(
                self._url, json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            )
        except httpx.HTTPError:
            raise Failed("unavailable", f"Memsteward doesn't answer at {self._url}. Is it running?") from None
        try:
            body = response.json()
        except ValueError:
            body = None
        match body:
            case {"result": dict(result)}:
                return result
            case {"error": {"code": int(code), "message": str(message)}}:
                raise MCPError(code, message)
            case {"code": "unauthenticated"}:
                raise Failed("unauthenticated", "MEMSTEWARD_KEY is wrong, or has been revoked.")
            case {"code": str(reason), "detail": str(detail)}:
                raise Failed(reason, detail)
        raise Failed(
            "unavailable", f"{self._url} answered {response.status_code}, and not as Memsteward does."
        )

    async def instructions(self) -> str | None:
        """A desktop client may well start before the server, so only a bad key or user id ends this."""
        client = {"name": "memsteward mcp", "version": version()}
        try:
            hello = await self.ask("initialize", protocolVersion=PROTOCOL, capabilities={}, clientInfo=client)
        except Failed as failed:
            if failed.reason not in ("unavailable", "rate_limited"):
                raise StartupError(failed.message.replace("X-User-Id", "--user")) from None
            say(failed.message)
            return None
        return hello.get("instructions")

    async def list_tools(self, context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult.model_validate(await self.ask("tools/list"))

    async def call_tool(self, context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await self.ask("tools/call", name=params.name, arguments=params.arguments or {})
        except Failed as failed:
            return failure(failed.reason, failed.message)
        return types.CallToolResult.model_validate(result)


def serve(url: str, user_id: str | None) -> None:
    # Not an argument, which other users of the machine could read.
    key = os.environ.get("MEMSTEWARD_KEY", "").strip()
    if not key:
        raise StartupError("Set MEMSTEWARD_KEY to an agent token, or to a service key and pass --user.")
    if not all(text.isascii() and text.isprintable() for text in (key, user_id or "")):
        raise StartupError("MEMSTEWARD_KEY and --user can hold only visible ASCII characters.")
    headers = {
        "Authorization": f"Bearer {key}",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": PROTOCOL,
        **({} if user_id is None else {"X-User-Id": user_id}),
    }
    # There is nothing to clean up, and unwinding would wait for the thread that reads stdin.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    anyio.run(_serve, _endpoint(url), headers)


def _endpoint(url: str) -> str:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise StartupError("The server's address must look like https://memory.example.com.")
    return str(parsed.join("/mcp"))


async def _serve(url: str, headers: dict[str, str]) -> None:
    is_local = urlsplit(url).hostname in ("127.0.0.1", "::1", "localhost")
    async with httpx.AsyncClient(headers=headers, timeout=30, trust_env=not is_local) as http:
        bridge = Bridge(http, url)
        server: Server[Any] = Server(
            "memsteward",
            title="Memsteward",
            version=version(),
            instructions=await bridge.instructions(),
            on_list_tools=bridge.list_tools,
            on_call_tool=bridge.call_tool,
        )
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
