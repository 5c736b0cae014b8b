"""Strict readers for settings from the environment: a value that makes no sense stops the start."""

import os
from ipaddress import IPv4Network, IPv6Network, ip_network
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured


def text(name: str, default: str = "") -> str:
    return os.environ.get(f"MEMSTEWARD_{name}", "").strip() or default


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not (value.isascii() and value.isdigit() and int(value) > 0):
        raise ImproperlyConfigured(f"MEMSTEWARD_{name} must be a whole number above 0.")
    return int(value)


def switch(name: str, *, default: bool) -> bool:
    value = text(name, "on" if default else "off").lower()
    if value not in ("on", "off", "true", "false", "1", "0"):
        raise ImproperlyConfigured(f"MEMSTEWARD_{name} must be on or off.")
    return value in ("on", "true", "1")


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def lines(name: str) -> list[str]:
    """For values that may hold a space or a comma."""
    return [line.strip() for line in text(name).splitlines() if line.strip()]


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(word) for word in words(name)]
    except ValueError:
        raise ImproperlyConfigured(
            f"MEMSTEWARD_{name} must list addresses or networks, such as 10.1.0.0/16,127.0.0.1."
        ) from None


def origin(name: str, default: str = "") -> str:
    value = text(name, default).rstrip("/")
    if value and not _is_origin(value):
        raise ImproperlyConfigured(
            f"MEMSTEWARD_{name} must look like https://memory.example.com, with no path."
        )
    return value


def _is_origin(value: str) -> bool:
    try:
        parts = urlsplit(value)
        reachable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return reachable and "@" not in parts.netloc and not (parts.path or parts.query or parts.fragment)
