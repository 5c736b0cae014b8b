"""Commands other than `up`, while the product is stopped."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.client import api


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--help"], "create-key --org SLUG"),
        (["--version"], "memsteward "),
        (["help", "up"], "--port"),
        (["create-key", "--help"], "--admin"),
        (["check"], "no issues"),
    ],
)
def test_help_and_checks_start_nothing_and_make_no_home(fresh, arguments, expected):
    product = fresh()
    assert expected in product.run(*arguments).stdout
    assert not product.home.exists()


def test_an_unknown_command_is_refused_before_any_server_starts(fresh):
    product = fresh()
    result = product.run("make-tea", check=False)
    assert result.returncode == 1
    assert "no command 'make-tea'" in result.stderr
    assert not (product.home / "postgres").exists()


def test_a_command_starts_the_stores_and_stops_them_again(fresh):
    product = fresh()
    assert len(product.run("create-key", "--org", "acme").stdout.splitlines()) == 1
    assert product.processes() == []


def test_commands_and_up_can_race_for_a_new_home(fresh):
    product = fresh()
    with ThreadPoolExecutor() as pool:
        keys = pool.map(product.create_key, ["one", "two"])
        product.start()
    for key in keys:
        with api(product, key) as client:
            assert client.get("/v1/settings").status_code == 200
    assert "restarting" not in product.output, product.output
    assert product.stop() == 0
    assert product.processes() == []
