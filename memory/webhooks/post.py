"""One signed POST, as Standard Webhooks describes it. It uses no proxy and follows no redirect."""

import base64
import hmac
import http.client
import socket
import ssl
import threading
import time
from contextlib import suppress
from functools import cache

from memory.webhooks.targets import BadTarget, Target, checked_target

TIMEOUT_SECONDS = 10.0


def signed_headers(secret: str, message_id: str, body: bytes) -> dict[str, str]:
    timestamp = str(int(time.time()))
    key = base64.b64decode(secret.removeprefix("whsec_"))
    signature = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        "Content-Type": "application/json",
        "User-Agent": "Memsteward",
    }


def post(url: str, headers: dict[str, str], body: bytes) -> str:
    """An empty string if the receiver took it, else a code for what went wrong."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    try:
        status = _exchange(checked_target(url), headers, body, deadline)
    except BadTarget as refusal:
        return refusal.code
    except (OSError, http.client.HTTPException) as error:
        if isinstance(error, TimeoutError) or time.monotonic() >= deadline:
            return "timeout"
        return "tls" if isinstance(error, ssl.SSLError) else "connection"
    return "" if 200 <= status < 300 else f"http_{status}"


def _exchange(target: Target, headers: dict[str, str], body: bytes, deadline: float) -> int:
    connection = http.client.HTTPConnection(target.host, target.port)
    connection.default_port = 443 if target.secure else 80
    with _connect(target, deadline) as plain, plain.dup() as handle:
        # A socket's timeout is for each read, so a receiver that drips bytes would never reach it.
        cutter = threading.Timer(deadline - time.monotonic(), _cut, [handle])
        cutter.start()
        try:
            connection.sock = (
                _tls().wrap_socket(plain, server_hostname=target.host) if target.secure else plain
            )
            connection.request("POST", target.path, body, headers)
            with connection.getresponse() as response:
                return response.status
        finally:
            cutter.cancel()
            connection.close()


def _connect(target: Target, deadline: float) -> socket.socket:
    failure: OSError = TimeoutError()
    for tried, address in enumerate(target.addresses):
        share = (deadline - time.monotonic()) / (len(target.addresses) - tried)
        try:
            connected = socket.create_connection((address, target.port), timeout=max(share, 0.01))
        except OSError as error:
            failure = error
        else:
            connected.settimeout(TIMEOUT_SECONDS)
            return connected
    raise failure


def _cut(handle: socket.socket) -> None:
    with suppress(OSError):
        handle.shutdown(socket.SHUT_RDWR)


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()
