from ipaddress import ip_network

import pytest

from tests.harness.receiver import Receiver


@pytest.fixture
def receiver(settings, monkeypatch):
    """Every host name leads to it, without a look-up, and the operator has allowed its address."""
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.1")]
    monkeypatch.setattr("memory.webhooks.targets.resolve", lambda host, port: ["127.0.0.1"])
    with Receiver() as running:
        yield running
