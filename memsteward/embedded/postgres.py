"""The embedded PostgreSQL: one cluster in the home, reached only through a socket in a private folder."""

import os
import pwd
import shutil
import signal
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
import psycopg
from psycopg import sql

from memsteward.embedded import logs
from memsteward.embedded.binaries import programs
from memsteward.embedded.home import Home, write_privately
from memsteward.embedded.messages import StartupError, say
from memsteward.embedded.processes import Daemon, run_step, wait_until

DATABASE = "memsteward"
ROLE = "memsteward"
ADMIN_ROLE = "memsteward_admin"

# Passed on the command line, so that postgresql.conf can't turn them off.
ENFORCED = {
    "listen_addresses": "",
    "port": "5432",
    "unix_socket_directories": "..",  # Relative to the data folder, so the home's path may be any length.
    "unix_socket_permissions": "0700",
    # `log` ranks above `error` here. Errors are left out whole, since their messages quote values.
    "log_min_messages": "log",
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_statement": "none",
    "log_min_duration_statement": "-1",
    "log_parameter_max_length": "0",
    "log_parameter_max_length_on_error": "0",
}
# Written to postgresql.conf once, where the operator may change them.
TUNING = {
    "shared_buffers": "256MB",
    "work_mem": "16MB",
    "max_connections": "200",
    "random_page_cost": "1.1",
    "jit": "off",
    "log_checkpoints": "off",
    "timezone": "UTC",
    "log_timezone": "UTC",
}


class Postgres:
    name = "postgres"

    def __init__(self, home: Home, *, durable: bool = True) -> None:
        self.home = home
        self.durable = durable
        self.folder = home.path / "postgres"
        self.data = self.folder / "data"
        self.daemon = Daemon(home, self.name)

    @property
    def url(self) -> str:
        return self._url(ROLE, DATABASE)

    @property
    def admin_url(self) -> str:
        return self._url(ADMIN_ROLE, DATABASE)

    def ensure_running(self, control_lock: int) -> None:
        if not self.daemon.is_running():
            self.daemon.finish()
            self._hand_over_folder()
            if not self.data.exists():
                self._create_cluster(control_lock)
            self._start()
        with self._connect_when_ready() as connection:
            self._create_role_and_database(connection)

    def stop(self) -> None:
        self.daemon.ask_to_stop(signal.SIGINT)  # SIGTERM would wait for every client to leave.
        if not wait_until(lambda: not self.daemon.is_running(), 30):
            self.daemon.ask_to_stop(signal.SIGQUIT)
        self.daemon.finish(patience=10)

    def _url(self, role: str, database: str) -> str:
        return f"postgresql://{role}:{self._password(role)}@/{database}?host={self.home.socket_path}/postgres"

    def _password(self, role: str) -> str:
        return self.home.secret(f"postgres-{role}")

    def _hand_over_folder(self) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        # A home that root copied or unpacked has the wrong owner all the way down.
        if (account := _account()) and self.folder.stat().st_uid != account.pw_uid:
            for path in (*self.folder.rglob("*"), self.folder):
                _hand_over(path)

    def _create_cluster(self, control_lock: int) -> None:
        initdb = programs() / "initdb"
        say(f"Creating the database in {self.folder}")
        draft, password = self.folder / "data.new", self.folder / "password"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        write_privately(password, self._password(ADMIN_ROLE))
        _hand_over(draft)
        _hand_over(password)
        command = [
            *(str(initdb), "--pgdata", _as_seen_from_inside(draft), "--no-instructions"),
            *("--username", ADMIN_ROLE, "--pwfile", f"../{password.name}", "--auth", "scram-sha-256"),
            *("--encoding", "UTF8", "--locale", "C", "--locale-provider", "builtin"),
            *("--builtin-locale", "C.UTF-8", *_character_classes()),
            *(f"--set={name}={value}" for name, value in TUNING.items()),
            *([] if self.durable else ["--no-sync"]),
        ]
        try:
            with self.home.log(self.name).open("ab") as log:
                # It shares our lock, so that if we are killed the next start waits for it.
                failed = run_step(command, stdout=log, stderr=log, pass_fds=[control_lock], **_options(draft))
        finally:
            password.unlink()
        if failed:
            raise StartupError(f"Could not create the database. {logs.ending(self.home.log(self.name))}")
        draft.rename(self.data)

    def _start(self) -> None:
        self._remove_stale_locks()
        settings = ENFORCED if self.durable else ENFORCED | {"fsync": "off"}
        command = [str(programs() / "postgres"), "-D", _as_seen_from_inside(self.data)]
        command += [f"--{name}={value}" for name, value in settings.items()]
        self.daemon.start(command, start_new_session=True, **_options(self.data))

    def _remove_stale_locks(self) -> None:
        """PostgreSQL takes a zombie, or any process that reuses the id, for a server that still runs."""
        for lock in (self.data / "postmaster.pid", self.folder / ".s.PGSQL.5432.lock"):
            with suppress(OSError, ValueError, psutil.Error):
                holder = psutil.Process(int(lock.read_text().partition("\n")[0]))
                if holder.status() != psutil.STATUS_ZOMBIE and Path(holder.cwd()) == self.data:
                    continue
            lock.unlink(missing_ok=True)

    def _connect_when_ready(self) -> psycopg.Connection[Any]:
        """Recovery after a crash takes as long as it takes, so only the server's exit ends the wait."""
        url = self._url(ADMIN_ROLE, "postgres")
        probe = psycopg.conninfo.make_conninfo(url, port=5432, connect_timeout=5).encode()

        def settled() -> bool:
            return psycopg.pq.PGconn.ping(probe) == psycopg.pq.Ping.OK or not self.daemon.is_running()

        while not wait_until(settled, 15):
            say(f"Still waiting for PostgreSQL. Its log is {self.home.log(self.name)}")
        try:
            return psycopg.connect(url, port=5432, autocommit=True)
        except psycopg.OperationalError as error:
            ending = logs.ending(self.home.log(self.name))
            raise StartupError(f"PostgreSQL did not start: {error}\n{ending}") from error

    def _create_role_and_database(self, connection: psycopg.Connection[Any]) -> None:
        role, database = sql.Identifier(ROLE), sql.Identifier(DATABASE)
        if not connection.execute("SELECT 1 FROM pg_roles WHERE rolname = %s", [ROLE]).fetchone():
            create = sql.SQL("CREATE ROLE {} LOGIN NOSUPERUSER NOBYPASSRLS PASSWORD {}")
            connection.execute(create.format(role, self._password(ROLE)))
        if not connection.execute("SELECT 1 FROM pg_database WHERE datname = %s", [DATABASE]).fetchone():
            connection.execute(sql.SQL("CREATE DATABASE {}").format(database))


def _character_classes() -> list[str]:
    """The text search parser asks the C library what a letter is, whatever the locale provider."""
    return ["--lc-ctype", "C.UTF-8" if psutil.LINUX else "en_US.UTF-8"]


def _account() -> pwd.struct_passwd | None:
    """Who runs PostgreSQL in place of root, which it refuses."""
    if os.geteuid() != 0:
        return None
    name = os.environ.get("MEMSTEWARD_POSTGRES_USER") or "nobody"
    try:
        return pwd.getpwnam(name)
    except KeyError:
        raise StartupError(
            f"PostgreSQL can't run as root, and there is no user {name}. "
            "Set MEMSTEWARD_POSTGRES_USER to an unprivileged user."
        ) from None


def _hand_over(path: Path) -> None:
    if account := _account():
        os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)


def _as_seen_from_inside(folder: Path) -> str:
    """Root enters the folder before it drops its rights, so the folders above can stay closed."""
    return "/proc/self/cwd" if _account() and psutil.LINUX else str(folder)


def _options(folder: Path) -> dict[str, Any]:
    options: dict[str, Any] = {"cwd": folder, "env": {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}}
    if account := _account():
        options |= {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    return options
