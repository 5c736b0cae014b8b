"""The address guard, on address values and a stand-in resolver. Nothing here opens a connection."""

from ipaddress import ip_address, ip_network

import pytest

from memory.webhooks import targets

PUBLIC = "93.184.216.34"


def test_only_public_unicast_addresses_are_public():
    private = """0.0.0.0 10.0.0.1 100.64.0.1 127.0.0.2 168.63.129.16 169.254.169.254 172.16.0.1 192.0.0.192
        192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1
        64:ff9b:1::1 2001::1 2002:7f00:1:: fd00:ec2::254 fe80::1 fec0::1 ff02::1"""
    assert [each for each in private.split() if targets.is_public(ip_address(each))] == []
    assert all(targets.is_public(ip_address(each)) for each in (PUBLIC, "2606:2800::1", f"64:ff9b::{PUBLIC}"))


@pytest.mark.parametrize(
    ("url", "addresses", "refusal"),
    [
        ("https://hooks.test/a?b=c", [PUBLIC], None),
        ("http://hooks.test:8080", ["10.1.0.7"], None),
        ("https://hooks.test", [PUBLIC, "10.2.0.7"], "private_address"),
        ("http://hooks.test", [PUBLIC], "needs_https"),
        *[
            (url, [PUBLIC], "bad_url")
            for url in (
                *("hooks.test", "ftp://hooks.test", "https://", "https://a:b@hooks.test", "https://[::1"),
                *("https://hooks.test:99999", "https://hooks.test/a\r\nb", "https://hööks.test"),
            )
        ],
    ],
)
def test_every_address_of_a_host_must_pass(url, addresses, refusal, monkeypatch, settings):
    settings.WEBHOOK_NETWORKS = [ip_network("10.1.0.0/16")]
    monkeypatch.setattr(targets, "resolve", lambda host, port: addresses)
    if refusal is None:
        assert targets.checked_target(url).addresses == addresses
    else:
        with pytest.raises(targets.BadTarget, match=refusal):
            targets.checked_target(url)
