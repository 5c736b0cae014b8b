"""The log files of the processes in a home."""

import shutil
import time
from pathlib import Path

from memsteward.embedded.messages import say

MAX_BYTES = 10_000_000
LINES_A_MINUTE = 80


def ending(path: Path, lines: int = 15) -> str:
    """The last lines, to append to an error."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 8_000))
        last = file.read().decode(errors="replace").splitlines()[-lines:]
    return "\n".join([f"The end of {path}:", *(f"  {line}" for line in last)])


def rotate(path: Path) -> None:
    # Copied and cut rather than renamed, because the writer keeps the file open.
    if path.exists() and path.stat().st_size > MAX_BYTES:
        shutil.copyfile(path, path.with_suffix(".log.1"))
        path.write_bytes(b"")


class Echo:
    """Repeats a log's new lines to the operator, short of flooding the terminal."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.position = path.stat().st_size if path.exists() else 0
        self.minute_began = time.monotonic()
        self.lines = 0

    def catch_up(self) -> None:
        if time.monotonic() - self.minute_began > 60:
            self.minute_began, self.lines = time.monotonic(), 0
        for line in self._new_lines():
            self.lines += 1
            if self.lines <= LINES_A_MINUTE:
                say(f"{self.path.stem} | {line}")
            elif self.lines == LINES_A_MINUTE + 1:
                say(f"{self.path.stem} | (more in {self.path})")

    def _new_lines(self) -> list[str]:
        try:
            if self.path.stat().st_size < self.position:
                self.position = 0
            with self.path.open("rb") as file:
                file.seek(self.position)
                whole, newline, _unfinished = file.read().rpartition(b"\n")
        except FileNotFoundError:
            return []
        self.position += len(whole + newline)
        return whole.decode(errors="replace").splitlines()
