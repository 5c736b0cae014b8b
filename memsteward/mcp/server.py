"""The SDK's server for one admitted request. Nothing outlives it, so any process can take the next."""

from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from django.conf import settings
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings

from memory.agents import person_tools, persona_tools
from memory.agents.identity import Agent
from memory.agents.tool import Effect, Tool
from memory.api.errors import error_response
from memsteward.mcp.results import failure, success
from memsteward.release import version

InThread = Callable[..., Awaitable[Any]]

_VERSION = version()


@cache
def _described(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description,
        input_schema=_schema(tool.takes.model_json_schema()),
        output_schema=_schema(tool.gives.model_json_schema()),
        annotations=types.ToolAnnotations(
            read_only_hint=tool.effect == Effect.READS,
            destructive_hint=tool.effect == Effect.DESTROYS,
            # Suggesting the same again adds to its evidence.
            idempotent_hint=tool.effect != Effect.ADDS,
            open_world_hint=False,
        ),
    )


def _schema(schema: dict[str, Any]) -> dict[str, Any]:
    """Pydantic titles each part after its Python name, which would only cost the model tokens."""
    for part in (schema, *schema.get("$defs", {}).values()):
        for titled in (part, *part["properties"].values()):
            titled.pop("title", None)
    return schema


def _call(tool: Tool, agent: Agent, arguments: dict[str, Any]) -> types.CallToolResult:
    try:
        return success(tool.call(agent, arguments))
    except Exception as error:
        # The SDK would pass the exception's message on, and that can quote a row.
        body = error_response(error).data
        return failure(body["code"], body["detail"])


def _server(agent: Agent, in_thread: InThread) -> Server[Any]:
    kit = persona_tools if agent.caller.persona else person_tools
    tools = {tool.name: tool for tool in kit.TOOLS}

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        allowed = [tool for tool in tools.values() if tool.needs in agent.caller.rights]
        return types.ListToolsResult(tools=[_described(tool) for tool in allowed])

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in tools:
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. Use one of: {', '.join(tools)}.")
        result: types.CallToolResult = await in_thread(
            _call, tools[params.name], agent, params.arguments or {}
        )
        return result

    return Server(
        "memsteward",
        title="Memsteward",
        version=_VERSION,
        instructions=kit.INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def serve(agent: Agent, in_thread: InThread, scope: Any, receive: Any, send: Any) -> None:
    manager = StreamableHTTPSessionManager(
        _server(agent, in_thread),
        stateless=True,
        json_response=True,
        max_request_body_size=settings.MAX_BODY_BYTES,
        # Django has checked the host against ALLOWED_HOSTS, whose patterns the SDK doesn't know.
        security_settings=TransportSecuritySettings(
            validate_host=False, allowed_origins=[agent.site, *settings.MCP_ORIGINS]
        ),
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)
