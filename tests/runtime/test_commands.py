"""Commands other than `up`."""

import psycopg
import pytest

from memsteward.embedded.home import Home
from memsteward.embedded.stores import Stores
from tests.harness.client import api
from tests.harness.product import clean_environment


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


def test_a_backup_made_beside_up_restores_into_a_fresh_home_given_its_ledger(product, fresh, tmp_path):
    backup, new = str(tmp_path / "backup.zip"), fresh()
    with api(product, product.first_key, "restored") as client:
        client.post("/v1/memory", json={"text": "I play the theremin."}).raise_for_status()
        gone = client.post("/v1/memory", json={"text": "I own an axolotl."}).json()
        product.run("backup", backup)
        client.delete(f"/v1/memory/{gone['id']}").raise_for_status()

    assert "Stop it before you restore" in product.run("restore", backup, check=False).stderr
    assert "There is no ledger" in new.run("restore", backup, check=False).stderr
    assert "1 memory.deleted" in new.run("restore", backup, "--ledger", str(product.home)).stdout
    assert new.processes() == []
    stores = Stores(Home(new.home), clean_environment())
    with stores.running(), psycopg.connect(stores.urls["DATABASE_ADMIN_URL"]) as database:
        texts = {text for (text,) in database.execute("SELECT text FROM memory_memory")}
    assert "I play the theremin." in texts and gone["text"] not in texts
