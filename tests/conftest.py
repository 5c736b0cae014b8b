"""Tests run as the restricted role and really commit: a wrapping transaction would hide a missing scope."""

import gc
import io
import socket
import threading

import pytest
import uvicorn
from django.core.management import call_command
from django.db import connections

from memsteward.citus.distribute import distribute, moved_tables
from memsteward.citus.placements import placements
from memsteward.embedded.processes import wait_until
from tenancy.citus import on_citus
from tests.cast import Company, empty_stores
from tests.openapi.watch import ADVICE, watching

SHARDS = 4
SLOW = ("tests/runtime/", "tests/fleet/", "tests/console/test_every_page.py", "tests/recovery/")


def pytest_collection_finish():
    """What is loaded by now stays, so the garbage collector need not walk it again and again."""
    gc.freeze()


def pytest_collection_modifyitems(config, items):
    """How a parallel run is shared out: by file, except that one process starts the `product` for all.

    The slow files go first, or one process would end long after the other.
    """
    if hasattr(config, "workerinput"):
        items.sort(key=lambda item: not item.nodeid.startswith(SLOW))
        for item in items:
            group = "product" if "product" in item.fixturenames else item.nodeid.partition("::")[0]
            item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session")
def migrated(django_db_blocker):
    with django_db_blocker.unblock():
        call_command("migrate", verbosity=0)
        if on_citus():
            call_command("distribute", shards=SHARDS, stdout=io.StringIO())
        yield
        connections.close_all()
        connections["default"].close_pool()


@pytest.fixture(autouse=True)
def schema_faults():
    """Any test fails if an API view answers it with something that the OpenAPI document doesn't describe."""
    with watching() as faults:
        yield faults
    assert not faults, "\n".join([*dict.fromkeys(faults), ADVICE])


@pytest.fixture
def database(migrated):
    """An empty database, Redis and file storage."""
    # As after a request: the next one comes from the pool, which checks that it is alive.
    connections["default"].close()
    empty_stores()
    # A test that restores a backup leaves every table on the coordinator.
    if on_citus() and not moved_tables(connections["admin"]):
        distribute(connections["admin"], placements(), SHARDS, report=print)


@pytest.fixture
def company(database):
    return Company("acme")


@pytest.fixture
def owner(company):
    return company.person("ada")


@pytest.fixture
def colleague(company):
    return company.person("bo")


@pytest.fixture
def outsider(database):
    """The owner's user id, in another organisation."""
    return Company("globex").person("ada")


@pytest.fixture(scope="session")
def site(migrated):
    """The URL of the real web application, served from a thread on the tests' database. It has no worker."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(
            uvicorn.Config("memsteward.asgi:application", log_config=None, access_log=False)
        )
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        wait_until(lambda: server.started or not thread.is_alive(), 60)
        assert server.started
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join(10)
