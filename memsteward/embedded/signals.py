"""Turn the first stop signal into an exception, so that clean-up is ordinary unwinding."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType


class Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number


@dataclass
class _State:
    received: int = 0
    raised: bool = False
    shields: int = 0


_state = _State()


def raise_on_stop() -> None:
    signal.signal(signal.SIGINT, _receive)
    signal.signal(signal.SIGTERM, _receive)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # It is ignored under nohup.
        signal.signal(signal.SIGHUP, _receive)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold a stop signal back until the block ends. A signal mask would do, but children inherit it."""
    _state.shields += 1
    try:
        yield
    finally:
        _state.shields -= 1
        _raise_if_due()


def _receive(number: int, _frame: FrameType | None) -> None:
    _state.received = number
    _raise_if_due()


def _raise_if_due() -> None:
    if _state.received and not _state.raised and not _state.shields:
        _state.raised = True
        raise Stopped(_state.received)
