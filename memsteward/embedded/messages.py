"""What the operator reads. It goes to stderr, since stdout is for a command's result."""

import sys
from contextlib import suppress


class StartupError(Exception):
    """A failure that the operator can mend. It is shown without a traceback."""


def say(message: str) -> None:
    # A closed terminal must not get in the way of stopping the services.
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)
