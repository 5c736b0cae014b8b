"""A hold that is placed while a worker is destroying things keeps all that is there when it is answered."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections

from memory.lifecycle import erasure, forget
from memory.lifecycle.retention import enforce
from memory.models import Erasure
from memsteward.embedded.processes import wait_until
from tests.cases.conftest import erase, found, open_case
from tests.cast import run_jobs
from tests.retention.conftest import beat, schedule

PETS = ("quokka", "wombat", "numbat", "bilby")


def ask(sql):
    with connections["admin"].cursor() as cursor:
        cursor.execute(sql)
        return {row[0] for row in cursor.fetchall()}


def closing_connections(action):
    try:
        return action()
    finally:
        connections.close_all()


@pytest.fixture
def pets(owner):
    return [owner.remember(f"I own a {pet}.", scope=pet) for pet in PETS]


@pytest.fixture
def race(manager, monkeypatch):
    def run(work, module, step, when=lambda *arguments: True):
        """Stops the worker just after a step, inside a transaction that has found no hold, and places one.

        The worker's next transaction then has to queue behind the hold, so only that one step is lost.
        """
        inside, go_on, real = threading.Event(), threading.Event(), getattr(module, step)

        def stopping(*arguments, **options):
            result = real(*arguments, **options)
            if not inside.is_set() and when(*arguments):
                inside.set()
                assert go_on.wait(60)
            return result

        monkeypatch.setattr(module, step, stopping)
        with ThreadPoolExecutor(2) as threads:
            worker = threads.submit(closing_connections, work)
            try:
                assert inside.wait(60)
                placing = threads.submit(closing_connections, lambda: open_case(manager))
                queued = "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
                wait_until(lambda: placing.done() or ask(queued), 60)
                assert not placing.done(), "the hold was answered while rows were being destroyed"
            finally:
                go_on.set()
            worker.result()
            return placing.result()

    return run


def test_during_a_purge(owner, manager, pets, race, monkeypatch):
    monkeypatch.setattr(forget, "LOT", 1)
    for pet in pets:
        owner.forget(pet)
    case = race(run_jobs, forget, "preserve_held")
    assert ask("SELECT text FROM memory_memory") == set()
    assert [state for _, state in found(manager, case)] == ["preserved"] * (len(pets) - 1)


@pytest.mark.parametrize(("table", "kept"), [("evidence", 5), ("versions", 4), ("memories", 3)])
def test_between_the_batches_of_an_erasure(owner, manager, pets, race, monkeypatch, table, kept):
    monkeypatch.setattr(erasure, "BATCH", 1)
    owner.say("I have asthma.")
    receipt = erase(owner)
    case = race(run_jobs, erasure, "_remove_batch", lambda running: running.counts.get(table))
    assert [state for _, state in found(manager, case)] == ["preserved"] * kept
    assert owner.get(receipt).json()["status"] == Erasure.Status.RETAINED


def test_while_retention_deletes(owner, company, manager, pets, race, monkeypatch):
    monkeypatch.setattr(enforce, "LOT", 1)
    schedule(company.admin(), {"delete_after_days": 3})
    case = race(lambda: beat(4), enforce, "bury_all")
    assert sorted(state for _, state in found(manager, case)) == ["active"] * (len(pets) - 1) + ["preserved"]


def test_while_an_earlier_holds_copies_are_destroyed(owner, manager, pets, race, monkeypatch):
    earlier = open_case(manager)
    for pet in pets:
        owner.forget(pet)
    run_jobs()
    manager.expect(200, "PATCH", earlier, {"hold": False})
    monkeypatch.setattr("memory.lifecycle.retention.preserve.BATCH", 1)
    case = race(lambda: beat(31), enforce, "release")
    assert len(found(manager, case)) == len(pets) - 1
