"""Keep the product's processes running."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from memsteward.embedded import logs
from memsteward.embedded.messages import StartupError, say
from memsteward.embedded.processes import Daemon

FIRST_DELAY = 0.25
LONGEST_DELAY = 30.0
STEADY_AFTER = 10.0


@dataclass
class Supervised:
    """One process, restarted when it dies: at once the first time, then ever more slowly."""

    daemon: Daemon
    start: Callable[[], object]
    echo: logs.Echo | None = None
    failures: int = 0
    started_at: float = field(default_factory=time.monotonic)
    restart_at: float | None = None

    def tend(self) -> None:
        running = self.daemon.is_running()
        log = self.daemon.home.log(self.daemon.name)
        if self.echo:
            self.echo.catch_up()
        logs.rotate(log)
        now = time.monotonic()
        if running:
            self.restart_at = None
            if now - self.started_at > STEADY_AFTER:
                self.failures = 0
        elif self.restart_at is None:
            delay = min(FIRST_DELAY * 2 ** min(self.failures, 10), LONGEST_DELAY)
            self.failures += 1
            self.restart_at = now + delay
            say(f"{self.daemon.name} stopped; restarting it in {delay:g} s. Its log is {log}")
        elif now >= self.restart_at:
            self._restart()

    def _restart(self) -> None:
        try:
            self.start()
        except (StartupError, OSError) as error:
            say(str(error))
        self.started_at, self.restart_at = time.monotonic(), None
