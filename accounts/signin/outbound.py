"""Requests to an identity provider. An admin picks its address, so private networks are off limits."""

import ipaddress
import socket
from typing import Any
from urllib.parse import urlsplit

import requests
from django.conf import settings
from requests.adapters import HTTPAdapter

TIMEOUT_SECONDS = 5


class NotAllowed(requests.RequestException):
    """The address is private or not HTTPS, and the operator has not listed its host."""


def _check(url: str) -> None:
    parts = urlsplit(url)
    if parts.hostname in settings.SSO_PRIVATE_HOSTS:
        return
    if parts.scheme != "https":
        raise NotAllowed
    try:
        found = socket.getaddrinfo(parts.hostname, parts.port or 443, type=socket.SOCK_STREAM)
    except (OSError, ValueError) as error:
        raise requests.ConnectionError from error
    if not all(ipaddress.ip_address(entry[4][0]).is_global for entry in found):
        raise NotAllowed


class _Guarded(HTTPAdapter):
    """Sees every request, redirects included."""

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> requests.Response:
        _check(request.url or "")
        return super().send(request, *args, **{**options, "timeout": TIMEOUT_SECONDS})


def guarded_session() -> requests.Session:
    session = requests.Session()
    session.max_redirects = 3
    for scheme in ("http://", "https://"):
        session.mount(scheme, _Guarded())
    return session
