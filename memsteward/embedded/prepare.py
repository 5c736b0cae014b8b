"""Make the database fit to use. `up` runs this as one process, so that Django loads once."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import django
import psycopg
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connections
from django.db.backends.postgresql.base import DatabaseWrapper as PostgresConnection

from memsteward.embedded.home import Home
from memsteward.embedded.locks import locked
from memsteward.embedded.messages import StartupError, say

RULE = "=" * 78


@contextmanager
def closing_connections() -> Iterator[None]:
    """A pool left open would complain when its server stops, and hold up the exit."""
    try:
        yield
    finally:
        for connection in connections.all(initialized_only=True):
            connection.close()
            if isinstance(connection, PostgresConnection):
                connection.close_pool()


def migrate_if_new(home: Home) -> None:
    """For commands other than `up`, which must not change the schema under a running product."""
    if not (admin_url := os.environ.get("DATABASE_ADMIN_URL")):
        return
    with locked(home.lock("migrate")):
        with psycopg.connect(admin_url) as admin:
            migrated = admin.execute("SELECT 1 WHERE to_regclass('django_migrations') IS NOT NULL").fetchone()
        if not migrated or (home.run / "migrating").exists():
            _migrate(home)


def _migrate(home: Home) -> None:
    unfinished = home.run / "migrating"
    unfinished.touch()
    try:
        call_command("migrate", interactive=False, verbosity=0, stdout=sys.stderr)
    except (CommandError, DatabaseError) as error:
        raise StartupError(f"Could not migrate the database: {error}") from error
    unfinished.unlink()


def _first_run() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A key that is made must also be shown.
    welcome = io.StringIO()
    call_command("first_run", stdout=welcome)
    # Shown at once, not when the product is ready: it can't be shown again if the start then fails.
    if text := welcome.getvalue().strip():
        print(f"\n{RULE}\n{text}\n{RULE}\n", flush=True)


def prepare_role() -> None:
    """For one of many machines. It changes no schema, and prints no key into a service's log."""
    django.setup()
    from memsteward.failover import one_replay_at_a_time  # Models can't be imported any earlier.

    with closing_connections(), one_replay_at_a_time():
        call_command("replay_ledger", if_behind=True, stdout=sys.stderr)


def main() -> None:
    home = Home.from_environment()
    django.setup()
    from memory.embedding.chosen import check_embedder  # Models can't be imported any earlier.

    with locked(home.lock("migrate")), closing_connections():
        if os.environ.get("DATABASE_ADMIN_URL"):
            _migrate(home)
        # Before the first run's link is made, since a replay ends all links.
        call_command("replay_ledger", if_behind=True, stdout=sys.stderr)
        check_embedder()
        _first_run()


if __name__ == "__main__":
    try:
        if sys.argv[1:] == ["role"]:
            prepare_role()
        else:
            main()
    except (StartupError, CommandError, DatabaseError, ImproperlyConfigured) as failure:
        say(str(failure))
        sys.exit(1)
