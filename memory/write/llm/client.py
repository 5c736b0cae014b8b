"""One call to an OpenAI-compatible chat endpoint. Whatever goes wrong becomes a code, with no text."""

import asyncio
import ssl
from enum import StrEnum
from functools import cache
from typing import Any

import httpx
import orjson
from django.conf import settings

MAX_REPLY_BYTES = 1024 * 1024
MAX_RETRY_AFTER_SECONDS = 600


class Failure(StrEnum):
    TIMEOUT = "model_timeout"
    UNREACHABLE = "model_unreachable"
    RATE_LIMITED = "model_rate_limited"
    UNAUTHORISED = "model_unauthorised"
    REJECTED = "model_rejected_request"
    SERVER_ERROR = "model_server_error"
    CUT_SHORT = "model_cut_short"
    BAD_REPLY = "model_bad_reply"


class ModelFailed(Exception):
    def __init__(self, failure: Failure, retry_after: int = 0) -> None:
        super().__init__(failure.value)
        self.failure, self.retry_after = failure, retry_after


def complete(messages: list[dict[str, str]], schema: dict[str, Any]) -> str:
    """The model's whole answer."""
    body: dict[str, Any] = {"model": settings.LLM_MODEL, "messages": messages, "temperature": 0}
    if settings.LLM_RESPONSE_FORMAT == "json_schema":
        named = {"name": "memories", "strict": True, "schema": schema}
        body["response_format"] = {"type": "json_schema", "json_schema": named}
    elif settings.LLM_RESPONSE_FORMAT == "json_object":
        body["response_format"] = {"type": "json_object"}
    try:
        # One deadline for the whole call: a timeout for each read would let a trickle outlast the lease.
        reply = asyncio.run(asyncio.wait_for(_post(body), settings.LLM_TIMEOUT_SECONDS))
    except TimeoutError:
        raise ModelFailed(Failure.TIMEOUT) from None
    except (httpx.RemoteProtocolError, httpx.ReadError):
        raise ModelFailed(Failure.CUT_SHORT) from None
    except httpx.HTTPError:
        raise ModelFailed(Failure.UNREACHABLE) from None
    return _content(reply)


@cache
def _certificates() -> ssl.SSLContext:
    return ssl.create_default_context()


async def _post(body: dict[str, Any]) -> bytes:
    headers = {"Authorization": f"Bearer {settings.LLM_API_KEY}"} if settings.LLM_API_KEY else {}
    base = httpx.URL(settings.LLM_URL)
    url = base.copy_with(path=base.path.rstrip("/") + "/chat/completions")
    reply = bytearray()
    # No proxy from the environment and no redirect: the text goes to the configured address or nowhere.
    async with (
        httpx.AsyncClient(trust_env=False, verify=_certificates(), timeout=None) as client,  # noqa: S113
        client.stream("POST", url, json=body, headers=headers) as response,
    ):
        _check_status(response)
        async for chunk in response.aiter_bytes():
            reply += chunk
            if len(reply) > MAX_REPLY_BYTES:
                raise ModelFailed(Failure.BAD_REPLY)
    return bytes(reply)


def _check_status(response: httpx.Response) -> None:
    if response.is_success:
        return
    wait = response.headers.get("Retry-After", "")
    seconds = min(int(wait[:9]), MAX_RETRY_AFTER_SECONDS) if wait.isdecimal() else 0
    known = {
        401: Failure.UNAUTHORISED,
        403: Failure.UNAUTHORISED,
        408: Failure.TIMEOUT,
        429: Failure.RATE_LIMITED,
    }
    other = Failure.SERVER_ERROR if response.is_server_error else Failure.REJECTED
    raise ModelFailed(known.get(response.status_code, other), seconds)


def _content(reply: bytes) -> str:
    try:
        choice = orjson.loads(reply)["choices"][0]
        content, ending = choice["message"]["content"], choice.get("finish_reason")
    except (ValueError, LookupError, TypeError):
        raise ModelFailed(Failure.BAD_REPLY) from None
    if ending in ("length", "content_filter"):
        raise ModelFailed(Failure.CUT_SHORT)
    if not isinstance(content, str):
        raise ModelFailed(Failure.BAD_REPLY)
    return content
