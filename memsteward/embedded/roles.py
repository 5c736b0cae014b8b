"""`memsteward web`, `worker` and `beat`: this process becomes one role, for a service manager to tend."""

import os
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from memsteward.embedded import external
from memsteward.embedded.address import Address
from memsteward.embedded.home import Home
from memsteward.embedded.messages import StartupError, say
from memsteward.embedded.product import beat_command, restricted, web_command, worker_command
from memsteward.embedded.up import step

SERVERS = ("DATABASE_URL", "REDIS_URL")
# A key generated in each home would differ between machines, so there is no default.
REQUIRED = (*SERVERS, "MEMSTEWARD_SECRET_KEY")


def become_web(home: Home, address: Address) -> NoReturn:
    command = web_command(address.host, address.port)
    environment = _environment(home) | {"MEMSTEWARD_LOCAL_URL": address.url}
    with address.reserve():
        _prepare(environment)
    _become(f"the web server at {address.url}", command, environment)


def become_worker(home: Home, queues: Sequence[str]) -> NoReturn:
    command, environment = worker_command(queues), _environment(home)
    _prepare(environment)
    _become(f"a worker for {', '.join(queues)}", command, environment)


def become_beat(home: Home) -> NoReturn:
    environment = _environment(home)
    import_module(environment["DJANGO_SETTINGS_MODULE"])  # Celery would report a bad one as a traceback.
    home.create()
    _become("beat", beat_command(home), environment)


def _environment(home: Home) -> dict[str, str]:
    if missing := [name for name in REQUIRED if not os.environ.get(name, "").strip()]:
        raise StartupError(
            f"Set {' and '.join(missing)}, the same on every machine. "
            "`memsteward up` runs everything on one machine, and needs no setting."
        )
    for name in SERVERS:
        external.check(name, os.environ[name])
    own = {"DJANGO_SETTINGS_MODULE": "memsteward.settings", "MEMSTEWARD_HOME": str(home.path)}
    return restricted({**os.environ, **own})


def _prepare(environment: dict[str, str]) -> None:
    step(environment, "memory.embedding.download")
    step(environment, "memsteward.embedded.prepare", "role")


def _become(what: str, command: list[str], environment: dict[str, str]) -> NoReturn:
    say(f"Starting {what}")
    os.execve(command[0], command, environment)  # noqa: S606
