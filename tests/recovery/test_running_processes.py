"""A process that outlives its database server. benchmarks/failover.py promotes a real standby."""

import pytest
from django.db import OperationalError, connection, connections

from memsteward import failover
from tenancy.backend import checkout
from tests.cast import tables_holding
from tests.recovery.test_ledger import restore_by_other_means, start_up


@pytest.fixture
def another_server(owner, monkeypatch):
    """Guards this process. Calling it makes the same server answer as a new one would."""
    monkeypatch.setattr(checkout, "guard", failover.LedgerGuard())
    monkeypatch.setattr(failover, "PATIENCE_SECONDS", 120)
    monkeypatch.setattr(failover, "RETRY_SECONDS", 0)
    connection.close()
    return lambda: monkeypatch.setattr(checkout, "_WHICH_SERVER", b"SELECT 'another'")


def test_it_serves_only_after_the_replay(owner, backup, storage, another_server, caplog):
    memory = owner.remember("I own a quokka.")
    path = f"/v1/memory/{memory['id']}"
    start_up()
    backup.make()
    owner.forget(memory)
    restore_by_other_means(backup)
    connection.close()
    another_server()

    elsewhere = storage.rename(storage.with_name("elsewhere"))
    assert owner.get(path).status_code == 503
    assert "There is no ledger" in caplog.text
    elsewhere.rename(storage)
    assert owner.get(path).status_code == 404
    assert tables_holding("quokka") == set()


def test_a_request_that_a_pooler_held_through_a_failover_reaches_no_owner_data(
    owner, another_server, monkeypatch
):
    monkeypatch.setattr(checkout, "FRESH_SECONDS", 0)
    connection.close()
    with owner.scope():
        another_server()
    with pytest.raises(OperationalError), owner.scope():
        pass
    connection.close()


def test_dead_connections_fail_no_request_and_nothing_is_replayed(owner, another_server, caplog):
    connection.close()
    for each in [connection.pool.getconn(timeout=60) for _ in range(6)]:
        connection.pool.putconn(each)
    with connections["admin"].cursor() as cursor:
        cursor.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND application_name = 'memsteward'"
        )
    another_server()  # As after a restart.
    assert owner.get("/v1/memory").status_code == 200
    assert "ledger" not in caplog.text
