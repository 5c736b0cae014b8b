"""An installation spread over "machines": one home for each role, PgBouncer, and a streaming standby."""

import json
import os
import secrets
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import psycopg
import pytest
from celery import Celery
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from memsteward.embedded.binaries import programs
from memsteward.embedded.postgres import Postgres
from memsteward.embedded.processes import wait_until
from memsteward.embedded.stores import Stores
from memsteward.settings.connections import _broker_url
from tests.harness.client import api
from tests.harness.plugin import temporary_home
from tests.harness.product import Product, clean_environment, free_port


class Machine(Product):
    """A home of its own, which runs one role in place of `up`."""

    def become(self, *arguments):
        with (self._scratch / "output").open("w") as output:
            self.process = subprocess.Popen(
                [*self.command, *arguments],
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                **self._popen_options,
            )
        return self


def shared_settings(database_url, redis_url, files):
    return {
        "DATABASE_URL": database_url,
        "REDIS_URL": redis_url,
        "MEMSTEWARD_SECRET_KEY": secrets.token_hex(32),
        "MEMSTEWARD_STORAGE_OPTIONS": json.dumps({"location": str(files)}),
        "MEMSTEWARD_PREPARED_STATEMENTS": "off",
    }


def ask(url, query, *values):
    """The first column of a query's rows."""
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(query, values or None)
        return [row[0] for row in cursor] if cursor.description else None


@contextmanager
def primary():
    with temporary_home() as home:
        home.path.chmod(0o711)  # Under root, PgBouncer and the standby run as another user.
        stores = Stores(home, clean_environment(), durable=False)
        with stores.running():
            yield stores


@contextmanager
def standby_of(stores):
    """Streams through a replication slot."""
    with temporary_home() as home:
        home.path.chmod(0o711)
        shutil.copytree(stores.home.path / "secrets", home.path / "secrets")
        copy = [programs() / "pg_basebackup", "--dbname", stores.urls["DATABASE_ADMIN_URL"]]
        copy += ["--pgdata", Postgres(home).data, "--write-recovery-conf", "--create-slot", "--slot=standby"]
        subprocess.run([*copy, "--checkpoint=fast", "--no-sync"], check=True, timeout=120)
        standby = Stores(home, {**clean_environment(), "REDIS_URL": stores.urls["REDIS_URL"]}, durable=False)
        with standby.running():
            yield standby


@contextmanager
def pgbouncer(url):
    """Yields the pooled URL. Transactions rotate over few connections, so session state would go astray."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install pgbouncer.")
    server, port = conninfo_to_dict(url), free_port()
    with tempfile.TemporaryDirectory(prefix="memsteward-test-") as name:
        folder = Path(name)
        (folder / "users").write_text(f'"{server["user"]}" "{server["password"]}"\n')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n{server['dbname']} = host={server['host']}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = scram-sha-256\nauth_file = users\n"
            "pool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\n"
            # Whatever a session did leave behind is wiped after each transaction.
            "server_reset_query_always = 1\n"
        )
        user = os.environ.get("MEMSTEWARD_POSTGRES_USER", "nobody") if os.geteuid() == 0 else None
        if user:
            shutil.chown(folder, user)
        pooled = make_conninfo(url, host="127.0.0.1", port=port)
        with subprocess.Popen([program, "--quiet", "pgbouncer.ini"], cwd=folder, user=user) as process:
            try:
                assert wait_until(lambda: psycopg.pq.PGconn.ping(pooled.encode()) == psycopg.pq.Ping.OK, 30)
                yield pooled
            finally:
                process.kill()


def eventually(condition):
    deadline = time.monotonic() + 240
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return result


def listens(machine):
    assert machine.process.poll() is None, machine.output
    try:
        return httpx.get(f"{machine.url}/healthz", timeout=30, trust_env=False).json()["database"]
    except httpx.TransportError:
        return False


class Fleet:
    def __init__(self, stack, files):
        self.stack, self.machines = stack, []
        self.primary = stack.enter_context(primary())
        urls = self.primary.urls
        self.admin_url = urls["DATABASE_ADMIN_URL"]
        pooled = stack.enter_context(pgbouncer(urls["DATABASE_URL"]))
        self.settings = shared_settings(pooled, urls["REDIS_URL"], files)
        self.operator = self.machine(DATABASE_ADMIN_URL=self.admin_url)
        self.key, self.other_key = self.operator.create_key("acme"), self.operator.create_key("globex")
        self.webs = [self.web(), self.web()]

    def machine(self, **settings):
        self.machines.append(Machine(self.settings | settings))
        self.stack.callback(self.machines[-1].close)
        return self.machines[-1]

    def web(self, **settings):
        machine = self.machine(**settings)
        return machine.become("web", "--port", str(machine.port))

    def client(self, web, user="ada", key=None):
        eventually(lambda: listens(web))
        client = api(web, key or self.key, user)
        self.stack.callback(client.close)
        return client

    def tick(self, task):
        """What beat would send within a few seconds."""
        url = _broker_url(self.settings["REDIS_URL"])
        with Celery(set_as_current=False) as app, app.connection_for_write(url) as broker:
            app.send_task(task, queue="clock", connection=broker, ignore_result=True)

    def stop(self):
        running = [machine for machine in self.machines if machine.process]
        with ThreadPoolExecutor(len(running)) as threads:
            list(threads.map(Machine.stop, running))


def finished(client, path):
    eventually(lambda: client.get(path).json()["status"] not in ("queued", "running"))
    answer = client.get(path).json()
    assert answer["status"] == "done"
    return answer
