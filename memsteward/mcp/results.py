"""A tool's answer. It is text as well as structure, since many clients show a model only the text."""

from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel


def success(result: BaseModel) -> CallToolResult:
    return CallToolResult(
        content=[TextContent(text=result.model_dump_json())],
        structured_content=result.model_dump(mode="json"),
    )


def failure(code: str, detail: str) -> CallToolResult:
    """Not a protocol error, which the model would never see."""
    return CallToolResult(content=[TextContent(text=f"{code}: {detail}")], is_error=True)
