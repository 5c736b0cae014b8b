"""`memsteward up`: start everything, keep it running, stop it all."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from memsteward.embedded import logs
from memsteward.embedded.address import Address
from memsteward.embedded.home import Home, write_privately
from memsteward.embedded.locks import claim, locked
from memsteward.embedded.messages import StartupError, say
from memsteward.embedded.processes import (
    Daemon,
    python,
    python_environment,
    run_step,
    stop_together,
)
from memsteward.embedded.product import programs, shutdown_seconds
from memsteward.embedded.stores import Stores
from memsteward.embedded.supervisor import Supervised

READY_WITHIN = 180
FAILURES_AT_START = 3


def up(home: Home, address: Address, *, demo: bool = False) -> None:
    """Ends only by raising: Stopped on a signal, StartupError if the product can't start."""
    stores = Stores(home, os.environ)
    product = programs(home, address.host, address.port)
    daemons = [program.daemon for program in product]
    with _only_up(home), ExitStack() as stack:
        with locked(home.lock("control")):
            stop_together(daemons, patience=3)  # Left by an `up` that was killed.
        with address.reserve():
            home.record_up(url=address.url, external=sorted(stores.external))
            environment = stores.environment()
            step(environment, "memory.embedding.download")
            stack.enter_context(stores.running())
            say("Preparing the database")
            step(environment, "memsteward.embedded.prepare")
            if demo:
                say("Loading the demo company")
                step(environment, "memsteward.demo")

        say(f"Starting the web server, the worker and beat. Logs are in {home.log('web').parent}")
        stack.callback(_stop, daemons)
        supervised = [
            Supervised(each.daemon, partial(stores.ensure_running, each)) for each in stores.embedded
        ]
        for program in product:
            echo = logs.Echo(home.log(program.daemon.name))
            supervised.append(Supervised(program.daemon, partial(program.start, environment), echo))
            program.start(environment)

        _wait_for_health(address, supervised)
        print(f"Memsteward is ready at {address.url} (Ctrl-C stops it)", flush=True)
        while True:
            time.sleep(0.25)
            if stores.embedded:
                home.link_sockets()  # A cleaner of /tmp may have taken the link.
            for process in supervised:
                process.tend()


@contextmanager
def _only_up(home: Home) -> Iterator[None]:
    pid_file = home.run / "up.pid"
    with ExitStack() as stack:
        if not claim(stack, home.lock("up")):
            where = home.last_up().get("url", "another terminal")
            raise StartupError(
                f"Memsteward is already running from {home.path}, at {where}. Stop it first (its process id "
                f"is in {pid_file}), or set MEMSTEWARD_HOME to another folder to run a second one."
            )
        write_privately(pid_file, str(os.getpid()))
        stack.callback(pid_file.unlink, missing_ok=True)
        yield


def _stop(daemons: list[Daemon]) -> None:
    say("Stopping")
    stop_together(daemons, patience=shutdown_seconds() + 3)


def step(environment: dict[str, str], module: str, *arguments: str) -> None:
    if run_step(python(module, *arguments), env=python_environment(environment)):
        raise StartupError("Memsteward did not start.")


def _wait_for_health(address: Address, supervised: list[Supervised]) -> None:
    deadline = time.monotonic() + READY_WITHIN
    while True:
        healthy, answer = address.health()
        for process in supervised:
            process.tend()
            if process.failures >= FAILURES_AT_START:
                name = process.daemon.name
                raise StartupError(f"{name} keeps stopping. {logs.ending(process.daemon.home.log(name))}")
        if healthy:
            return
        if time.monotonic() > deadline:
            raise StartupError(f"Memsteward was not ready after {READY_WITHIN} s. /healthz said: {answer}")
        time.sleep(0.2)
