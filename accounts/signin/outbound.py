"""Requests to an identity provider. An admin picks its address, so private networks are off limits."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import requests
from django.conf import settings
from requests.adapters import HTTPAdapter
from urllib3 import HTTPSConnectionPool
from urllib3.connection import HTTPSConnection

from tenancy.addresses import is_public, resolve

TIMEOUT_SECONDS = 5


class NotAllowed(requests.RequestException):
    """The address is private or not HTTPS, and the operator has not listed its host."""


def _allowed_addresses(host: str, port: int) -> list[str]:
    addresses = resolve(host, port)
    if host not in settings.SSO_PRIVATE_HOSTS and not all(map(is_public, map(ip_address, addresses))):
        raise NotAllowed
    return addresses


def _check(url: str) -> None:
    parts = urlsplit(url)
    if parts.hostname in settings.SSO_PRIVATE_HOSTS:
        return
    if parts.scheme != "https" or not parts.hostname:
        raise NotAllowed
    try:
        _allowed_addresses(parts.hostname, parts.port or 443)
    except (socket.gaierror, ValueError) as error:
        raise requests.ConnectionError from error


class _Connection(HTTPSConnection):
    def _new_conn(self) -> socket.socket:
        """Only to an address that passed, since a name may answer differently at each look-up."""
        for address in _allowed_addresses(self.host, self.port):
            with suppress(OSError):
                return socket.create_connection((address, self.port), TIMEOUT_SECONDS)
        raise ConnectionError


class _Pool(HTTPSConnectionPool):
    ConnectionCls = _Connection


class _Guarded(HTTPAdapter):
    """Sees every request, redirects included."""

    def __init__(self) -> None:
        super().__init__()
        self.poolmanager.pool_classes_by_scheme = {**self.poolmanager.pool_classes_by_scheme, "https": _Pool}

    def send(self, request: requests.PreparedRequest, *args: Any, **options: Any) -> requests.Response:
        _check(request.url or "")
        return super().send(request, *args, **{**options, "timeout": TIMEOUT_SECONDS})


def guarded_session() -> requests.Session:
    session = requests.Session()
    session.max_redirects = 3
    for scheme in ("http://", "https://"):
        session.mount(scheme, _Guarded())
    return session
