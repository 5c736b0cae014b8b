"""Wait for a command to die, then stop what it left running. A command that ends well dismisses us first."""

import os
import sys
from pathlib import Path


def main(path: str, owner: int) -> None:
    sys.stdin.buffer.read()  # Returns when the kernel closes the owner's end of the pipe.

    # Imported late: nearly every janitor is dismissed unused, and should cost a command nothing.
    from memsteward.embedded.home import Home
    from memsteward.embedded.locks import locked
    from memsteward.embedded.processes import PRODUCT, Daemon, stop_together, wait_until
    from memsteward.embedded.stores import stop_if_unused

    wait_until(lambda: os.getppid() != owner, 5)  # By then its locks are released too.
    home = Home(Path(path))
    with locked(home.lock("control")):
        daemons = [Daemon(home, name) for name in PRODUCT]
        stop_together([daemon for daemon in daemons if daemon.started_by(owner)], patience=3)
    stop_if_unused(home)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
