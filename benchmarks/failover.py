"""Deletions on a real streaming standby, and its promotion while it lags. Exits 1 if a check fails."""

import argparse
import signal
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psutil
from psycopg.conninfo import conninfo_to_dict

from memsteward.embedded.postgres import Postgres
from tests.harness.client import tell
from tests.harness.fleet import Fleet, ask, eventually, finished, standby_of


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


def point_pgbouncer_at(old_url: str, new_url: str) -> None:
    """A reload, so the product's connections to PgBouncer stay open and learn of no change."""
    (pooler,) = (child for child in psutil.Process().children() if child.name() == "pgbouncer")
    settings = Path(pooler.cwd()) / "pgbouncer.ini"
    old, new = (conninfo_to_dict(url)["host"] for url in (old_url, new_url))
    settings.write_text(settings.read_text().replace(old, new))
    pooler.send_signal(signal.SIGHUP)


@contextmanager
def recalling(clients: list[httpx.Client], query: str) -> Iterator[list[httpx.Response]]:
    """Each client asks again and again. The list fills with their answers."""
    answers: list[httpx.Response] = []
    done = threading.Event()

    def keep_asking(client: httpx.Client) -> None:
        while not done.wait(0.02):
            answers.append(client.post("/v1/memory/retrieve", json={"query": query}, timeout=180))

    with ThreadPoolExecutor(len(clients)) as threads:
        asking = [threads.submit(keep_asking, client) for client in clients]
        try:
            yield answers
        finally:
            done.set()
        for each in asking:
            each.result()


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
    assert [machine.output for machine in fleet.machines[1:] if "Traceback" in machine.output] == []

    # No process of the product is stopped, and no command is run.
    clients = [fleet.client(web, user) for web in fleet.webs for user in ("ada", "cy")]
    with recalling(clients, "Do I own a numbat or a dingo, and am I a nurse?") as answers:
        eventually(lambda: len(answers) > 20)
        Postgres(fleet.primary.home).stop()
        assert ask(standby, "SELECT pg_promote()") == [True]
        assert holds(standby, "numbat")
        assert holds(standby, "dingo")
        point_pgbouncer_at(fleet.admin_url, standby)
        began, before = time.monotonic(), len(answers)
        for web in fleet.webs:
            client = fleet.client(web)
            eventually(lambda: client.get(f"/v1/memory/{memory}").status_code != 503)  # noqa: B023
        seconds, served = time.monotonic() - began, len(answers)
        eventually(lambda: len(answers) > served + 20)
    assert [answer.text for answer in answers if "numbat" in answer.text or "dingo" in answer.text] == []
    assert any("nurse" in answer.text for answer in answers[served:])
    statuses = Counter(answer.status_code for answer in answers[before:])
    assert set(statuses) <= {200, 503}, statuses

    assert not holds(standby, "numbat")
    assert not holds(standby, "dingo")
    logs = "".join(machine.output for machine in fleet.machines if machine.process)
    assert logs.count("Replayed the ledger") == logs.count("1 memory.deleted, 1 person.erased") == 1, logs
    verified = fleet.machine().run("audit-verify", "--org", "acme").stdout
    assert "The database was restored" in verified
    assert "lost at least" in verified
    receipt = cy.get(path).json()
    assert (receipt["status"], receipt["lagging_standbys"]) == ("done", 0)
    assert ada.get(f"/v1/memory/{memory}").status_code == 404
    tell(ada, "I live in Porto.")  # The worker goes on too.
    print(f"Both web servers served again {seconds:.1f} s after PgBouncer was pointed at the standby.")
    print(f"Recalls since then, by status: {dict(statuses)}. None held what was deleted.\n{verified}", end="")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as files, ExitStack() as stack:
        fleet = Fleet(stack, Path(files))
        fleet.machine().become("worker")
        fleet.machine().become("beat")
        standby = stack.enter_context(standby_of(fleet.primary)).urls
        stack.callback(fleet.stop)  # While they still have a database.
        a_deletion_reaches_the_standby_and_a_receipt_says_when_it_lags(fleet, standby["DATABASE_ADMIN_URL"])
        promoting_a_lagging_standby_resurrects_nothing(fleet, standby)
    print("Every check passed.")


if __name__ == "__main__":
    main()
