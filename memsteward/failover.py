"""A process that outlives a failover uses the new server only once that is level with the ledger."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.core.management import CommandError
from django.db import connection

from ledger.reader import looks_level
from memory.recovery.replay import replay_if_behind
from tenancy.backend import checkout

logger = logging.getLogger(__name__)

# As long as a request waits for a connection.
PATIENCE_SECONDS = 2.0
RETRY_SECONDS = 2.0


def guard_this_process() -> None:
    checkout.guard = LedgerGuard()


class LedgerGuard:
    """It examines in a thread of its own, so a replay shares no scope or transaction with a request."""

    def __init__(self) -> None:
        self._trusted: bytes | None = None
        self._examiner: threading.Thread | None = None
        self._resting_until = 0.0
        self._lock = threading.Lock()

    def trusts(self, server: bytes) -> bool:
        return server == self._trusted or threading.current_thread() is self._examiner

    def examine(self, server: bytes) -> None:
        with self._lock:
            busy = self._examiner is not None and self._examiner.is_alive()
            if not (busy or self.trusts(server) or time.monotonic() < self._resting_until):
                self._examiner = threading.Thread(target=self._level, args=[server], daemon=True)
                self._examiner.start()
            examiner = self._examiner
        if examiner:
            examiner.join(PATIENCE_SECONDS)
        if not self.trusts(server):
            raise psycopg.OperationalError("The database is not yet level with the ledger.")

    def _level(self, server: bytes) -> None:
        try:
            _replay_if_needed()
        except Exception as error:
            self._resting_until = time.monotonic() + RETRY_SECONDS
            if isinstance(error, CommandError):
                logger.error("Requests get 503 and jobs wait. %s", str(error))
            else:
                logger.exception("Requests get 503 and jobs wait: the ledger could not be replayed")
        else:
            self._trusted = server
        finally:
            connection.close()


def _replay_if_needed() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_is_in_recovery()")
        if cursor.fetchone()[0]:
            raise CommandError("DATABASE_URL leads to a standby, which may still have what was deleted.")
    if not looks_level():
        logger.warning("The database was restored or has failed over. Serving waits for the ledger's replay")
        with one_replay_at_a_time():
            replay_if_behind(logger.warning)


@contextmanager
def one_replay_at_a_time() -> Iterator[None]:
    """A transaction's lock, on a connection of its own, holds behind a pooler too."""
    with psycopg.connect(os.environ["DATABASE_URL"], prepare_threshold=None) as holder:
        # Waiting inside the database could fill the pooler, and leave no connection for the one that works.
        while not holder.execute("SELECT 1 WHERE pg_try_advisory_xact_lock(hashtext('prepare'))").fetchone():
            holder.rollback()
            time.sleep(0.2)
        yield
