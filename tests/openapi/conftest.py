import socket
from ipaddress import ip_network

import pytest

from tests.accounts.servers import provider_server
from tests.console.conftest import visit  # noqa: F401


@pytest.fixture
def peer(database, settings, monkeypatch):
    """A loopback server of ours, for webhooks and single sign-on. No other name can even be looked up."""
    resolve, strays = socket.getaddrinfo, []

    def only_loopback(host, *args, **kwargs):
        if host != "127.0.0.1":
            strays.append(host)
            raise socket.gaierror
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.setenv("no_proxy", "*")
    settings.SSO_PRIVATE_HOSTS, settings.WEBHOOK_NETWORKS = ["127.0.0.1"], [ip_network("127.0.0.1")]
    with provider_server() as server:
        yield server.issuer
    assert strays == []
