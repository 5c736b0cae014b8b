"""The PostgreSQL and Redis that a home uses, embedded or the operator's.

Embedded ones are shared by `up` and every other command: the first to come starts them and the last to leave
stops them. Each user holds the `users` lock shared, and starting or stopping takes the `control` lock.
"""

import os
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager

from memsteward.embedded import external
from memsteward.embedded.home import Home
from memsteward.embedded.locks import is_held, locked
from memsteward.embedded.messages import StartupError
from memsteward.embedded.postgres import Postgres
from memsteward.embedded.processes import python, python_environment
from memsteward.embedded.redis import Redis
from memsteward.embedded.signals import uninterrupted

VARIABLES = ("DATABASE_URL", "DATABASE_ADMIN_URL", "REDIS_URL")
DEFAULT_PORT = 8000


class Stores:
    def __init__(self, home: Home, given: Mapping[str, str], *, durable: bool = True) -> None:
        home.create()
        self.home = home
        self.given = given
        postgres, redis = Postgres(home, durable=durable), Redis(home)
        own = dict(zip(VARIABLES, (postgres.url, postgres.admin_url, redis.url), strict=True))
        # After `export $(memsteward env)` the variables are set, yet name the embedded servers.
        self.external = {
            name: given[name] for name in VARIABLES if given.get(name, "") not in ("", own[name])
        }
        self.urls = own | self.external
        self.embedded: list[Postgres | Redis] = []
        if "DATABASE_URL" in self.external:
            if "DATABASE_ADMIN_URL" not in self.external:
                del self.urls["DATABASE_ADMIN_URL"]
        elif "DATABASE_ADMIN_URL" in self.external:
            raise StartupError("DATABASE_ADMIN_URL is set but DATABASE_URL is not. Set both, or neither.")
        else:
            self.embedded.append(postgres)
        if "REDIS_URL" not in self.external:
            self.embedded.append(redis)

    def environment(self) -> dict[str, str]:
        """The given environment, with everything that the Django settings read."""
        return {
            **{name: value for name, value in self.given.items() if name not in VARIABLES},
            **self.urls,
            "DJANGO_SETTINGS_MODULE": "memsteward.settings",
            "MEMSTEWARD_HOME": str(self.home.path),
            "MEMSTEWARD_SECRET_KEY": self.given.get("MEMSTEWARD_SECRET_KEY")
            or self.home.secret("secret-key"),
            "MEMSTEWARD_OLD_SECRET_KEYS": self.given.get("MEMSTEWARD_OLD_SECRET_KEYS")
            or self.home.old_secret_keys(),
            "MEMSTEWARD_LOCAL_URL": self.home.last_up().get("url", f"http://127.0.0.1:{DEFAULT_PORT}"),
        }

    @contextmanager
    def running(self) -> Iterator[None]:
        for variable, url in self.external.items():
            external.check(variable, url)
        with _janitor(self.home), ExitStack() as membership:
            try:
                with locked(self.home.lock("control")):
                    membership.enter_context(locked(self.home.lock("users"), shared=True))
                for server in self.embedded:
                    self.ensure_running(server)
                yield
            finally:
                with uninterrupted():
                    membership.close()
                    stop_if_unused(self.home)

    def ensure_running(self, server: Postgres | Redis) -> None:
        with locked(self.home.lock("control")) as control:
            self.home.link_sockets()
            server.ensure_running(control)


def stop_if_unused(home: Home) -> None:
    with locked(home.lock("control")):
        if not is_held(home.lock("users")):
            Redis(home).stop()
            Postgres(home).stop()
            home.unlink_sockets()


@contextmanager
def _janitor(home: Home) -> Iterator[None]:
    """Keep a process at hand that cleans up if this one is killed outright."""
    command = python("memsteward.embedded.janitor", str(home.path), str(os.getpid()))
    environment = {name: value for name, value in os.environ.items() if name not in VARIABLES}
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=python_environment(environment),
        start_new_session=True,
    ) as janitor:
        try:
            yield
        finally:
            with uninterrupted():
                janitor.kill()
                janitor.wait()
