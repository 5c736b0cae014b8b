"""How the web server, the worker and beat are started."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from memsteward.embedded.home import Home
from memsteward.embedded.messages import StartupError
from memsteward.embedded.processes import PACKAGES, Daemon, python, python_environment

QUEUES = ("turns", "deletions", "imports", "upkeep", "webhooks")
BACKGROUND_NICENESS = 10


@dataclass(frozen=True)
class Program:
    daemon: Daemon
    command: list[str]
    niceness: int = 0

    def start(self, environment: Mapping[str, str]) -> None:
        self.daemon.finish()
        # A group rather than a session: Linux can share the CPU out by session, which undoes niceness.
        pid = self.daemon.start(self.command, env=restricted(environment), process_group=0)
        if self.niceness:
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, pid, os.getpriority(os.PRIO_PROCESS, 0) + self.niceness)


def programs(home: Home, host: str, port: int) -> list[Program]:
    return [
        Program(Daemon(home, "web"), web_command(host, port)),
        Program(Daemon(home, "worker"), worker_command(QUEUES), BACKGROUND_NICENESS),
        Program(Daemon(home, "beat"), beat_command(home), BACKGROUND_NICENESS),
    ]


def web_command(host: str, port: int) -> list[str]:
    return python(
        *("uvicorn", "memsteward.asgi:application", "--app-dir", str(PACKAGES)),
        *("--host", host, "--port", str(port), "--workers", _count("MEMSTEWARD_WEB_WORKERS", 1)),
        *("--loop", "uvloop", "--http", "httptools", "--timeout-graceful-shutdown", str(shutdown_seconds())),
        # An access log would hold sign-in links.
        *("--no-access-log", "--no-server-header", "--log-level", "warning"),
    )


def worker_command(queues: Sequence[str]) -> list[str]:
    # One more, since imports may take one.
    processes = int(_count("MEMSTEWARD_WORKER_CONCURRENCY", 2)) + 1
    return _celery(
        *("worker", "--pool", "prefork", "--concurrency", str(processes)),
        *("--queues", ",".join([*queues, "clock"])),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    )


def beat_command(home: Home) -> list[str]:
    return _celery("beat", "--schedule", str(home.run / "beat-schedule"))


def _celery(*arguments: str) -> list[str]:
    return python("celery", "--app", "memsteward.celery:app", "--quiet", *arguments, "--loglevel", "warning")


def shutdown_seconds() -> int:
    """How long requests and jobs in flight get to finish."""
    return int(_count("MEMSTEWARD_SHUTDOWN_SECONDS", 10))


def restricted(environment: Mapping[str, str]) -> dict[str, str]:
    result = python_environment(environment)
    result.pop("DATABASE_ADMIN_URL", None)
    quiet_root = "ignore:You're running the worker with superuser privileges"  # Its advice doesn't fit `up`.
    return result | {
        "PYTHONUNBUFFERED": "1",
        "PYTHONWARNINGS": ",".join(filter(None, [quiet_root, result.get("PYTHONWARNINGS")])),
        "CELERY_SKIP_CHECKS": "1",
    }


def _count(variable: str, default: int) -> str:
    value = os.environ.get(variable) or str(default)
    if not (value.isascii() and value.isdigit() and int(value) > 0):
        raise StartupError(f"{variable} must be a whole number of at least 1, not {value!r}.")
    return value
