"""Which addresses a webhook may reach. An organisation's admin must not get at the operator's own network."""

import re
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings

from tenancy.addresses import is_public, resolve, within

MAX_URL_CHARS = 2_000
_VISIBLE = re.compile(r"[!-\[\]-~]+")
_HOST = re.compile(r"[a-z0-9_.:-]+")

EXPLANATIONS = {
    "bad_url": "Give a full https:// URL in ASCII, with no user name, password or fragment.",
    "unknown_host": "This host name could not be resolved.",
    "private_address": (
        "This host has a private address. The operator can allow it with MEMSTEWARD_WEBHOOK_NETWORKS."
    ),
    "needs_https": "Use https://. Plain HTTP works only inside MEMSTEWARD_WEBHOOK_NETWORKS.",
}


class BadTarget(Exception):
    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


class Target(NamedTuple):
    secure: bool
    host: str
    port: int
    path: str
    # Connect to these and no others: a second look-up could answer differently.
    addresses: list[str]


def checked_target(url: str) -> Target:
    """Every address of the host must pass, when the webhook is added and again before each attempt."""
    target = _parse(url)
    try:
        target.addresses.extend(resolve(target.host, target.port))
    except (OSError, UnicodeError):
        raise BadTarget("unknown_host") from None
    for address in map(ip_address, target.addresses):
        if within(address, settings.WEBHOOK_NETWORKS):
            continue
        if not is_public(address):
            raise BadTarget("private_address")
        if not target.secure:
            raise BadTarget("needs_https")
    return target


def _parse(url: str) -> Target:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise BadTarget("bad_url") from None
    if not (
        len(url) <= MAX_URL_CHARS
        and _VISIBLE.fullmatch(url)
        and parts.scheme in ("http", "https")
        and parts.hostname
        and _HOST.fullmatch(parts.hostname)
        and "@" not in parts.netloc
        and not parts.fragment
        and port != 0
    ):
        raise BadTarget("bad_url")
    secure = parts.scheme == "https"
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(secure, parts.hostname, port or (443 if secure else 80), path, [])
