"""Deletions on a real streaming standby, and its promotion while it lags. Exits 1 if a check fails."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx

from memsteward.embedded.postgres import Postgres
from tests.harness.fleet import Fleet, ask, eventually, finished, pgbouncer, standby_of


def remember(client: httpx.Client, text: str) -> str:
    return str(client.post("/v1/memory", json={"text": text}).raise_for_status().json()["id"])


def holds(url: str, word: str) -> bool:
    return bool(ask(url, "SELECT 1 FROM memory_memory WHERE text LIKE %s", f"%{word}%"))


def erase(fleet: Fleet, client: httpx.Client) -> str:
    """The receipt's path, once a sweep has compared the finished erasure with the standby."""
    path = f"/v1/erasures/{client.post('/v1/erasures').raise_for_status().json()['id']}"
    finished(client, path)
    fleet.tick("memory.sweep")
    eventually(lambda: not ask(fleet.admin_url, "SELECT 1 FROM memory_erasure WHERE wal_position IS NULL"))
    return path


def a_deletion_reaches_the_standby_and_a_receipt_says_when_it_lags(fleet: Fleet, standby: str) -> None:
    ada, bo = fleet.client(fleet.webs[0]), fleet.client(fleet.webs[1], "bo")
    memory = remember(ada, "I own a quokka.")
    remember(bo, "I own a wombat.")
    eventually(lambda: holds(standby, "quokka") and holds(standby, "wombat"))
    ada.delete(f"/v1/memory/{memory}").raise_for_status()
    eventually(lambda: not holds(standby, "quokka"))

    ask(standby, "SELECT pg_wal_replay_pause()")
    path = erase(fleet, bo)
    receipt = bo.get(path).json()
    assert receipt["lagging_standbys"] == 1
    assert "standby" in receipt["remains"][0]
    assert holds(standby, "wombat")
    ask(standby, "SELECT pg_wal_replay_resume()")
    eventually(lambda: bo.get(path).json()["lagging_standbys"] == 0)  # By beat's own sweep.
    assert not holds(standby, "wombat")
    assert "standby" not in bo.get(path).text.replace("_standby", "")


def promoting_a_lagging_standby_resurrects_nothing(fleet: Fleet, urls: dict[str, str]) -> None:
    standby = urls["DATABASE_ADMIN_URL"]
    ada, cy = fleet.client(fleet.webs[0]), fleet.client(fleet.webs[1], "cy")
    memory = remember(ada, "I own a numbat.")
    remember(ada, "I work as a nurse.")
    remember(cy, "I own a dingo.")
    eventually(lambda: holds(standby, "dingo"))
    ask(standby, "ALTER SYSTEM SET primary_conninfo = ''")
    ask(standby, "SELECT pg_reload_conf()")
    eventually(lambda: not ask(fleet.admin_url, "SELECT 1 FROM pg_stat_replication"))

    ada.delete(f"/v1/memory/{memory}").raise_for_status()
    path = erase(fleet, cy)
    assert cy.get(path).json()["lagging_standbys"] == 1  # Its slot keeps it known.
    (last,) = ask(fleet.admin_url, "SELECT max(id) FROM audit_event WHERE action LIKE 'erasure.%'")
    fleet.tick("memory.seal_audit_log")
    eventually(lambda: ask(fleet.admin_url, "SELECT 1 FROM audit_checkpoint WHERE through >= %s", last))
    fleet.stop()
    assert [machine.output for machine in fleet.machines[1:] if "Traceback" in machine.output] == []
    Postgres(fleet.primary.home).stop()

    assert ask(standby, "SELECT pg_promote()") == [True]
    assert holds(standby, "numbat")
    assert holds(standby, "dingo")
    promoted = {"DATABASE_URL": fleet.stack.enter_context(pgbouncer(urls["DATABASE_URL"]))}
    operator = fleet.machine(**promoted)
    replayed = operator.run("replay-ledger").stdout
    assert "1 memory.deleted, 1 person.erased" in replayed
    assert not holds(standby, "numbat")
    assert not holds(standby, "dingo")
    assert holds(standby, "nurse")
    web = fleet.web(**promoted)
    verified = operator.run("audit-verify", "--org", "acme").stdout
    assert "The database was restored" in verified
    assert "lost at least" in verified
    receipt = fleet.client(web, "cy").get(path).json()
    assert (receipt["status"], receipt["lagging_standbys"]) == ("done", 0)
    assert fleet.client(web).get(f"/v1/memory/{memory}").status_code == 404
    print(replayed, verified, sep="")


def main() -> None:
    with tempfile.TemporaryDirectory() as files, ExitStack() as stack:
        fleet = Fleet(stack, Path(files))
        fleet.machine().become("worker")
        fleet.machine().become("beat")
        standby = stack.enter_context(standby_of(fleet.primary)).urls
        a_deletion_reaches_the_standby_and_a_receipt_says_when_it_lags(fleet, standby["DATABASE_ADMIN_URL"])
        promoting_a_lagging_standby_resurrects_nothing(fleet, standby)
    print("Every check passed.")


if __name__ == "__main__":
    main()
