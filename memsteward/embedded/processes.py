"""Start, find and stop processes. Each long-lived one is recorded in the home, so any command can find it."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from memsteward.embedded.home import Home, read_json, write_privately
from memsteward.embedded.signals import uninterrupted

PACKAGES = Path(__file__).resolve().parents[2]
PRODUCT = ("web", "worker", "beat")
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
_children: dict[int, subprocess.Popen[bytes]] = {}


def python(module: str, *arguments: str) -> list[str]:
    # -P keeps a folder named `memory` or `audit` in the working directory from replacing ours.
    return [sys.executable, "-P", "-m", module, *arguments]


def python_environment(environment: Mapping[str, str]) -> dict[str, str]:
    """Let a child import the project from a checkout that was never installed."""
    result = dict(environment)
    if (PACKAGES / "manage.py").exists():
        result["PYTHONPATH"] = os.pathsep.join(filter(None, [str(PACKAGES), result.get("PYTHONPATH")]))
    return result


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.03)
    return True


def run_step(command: Sequence[str], **options: Any) -> int:
    """Run a command to its end. If we are interrupted, it is gone before the interruption carries on."""
    step = None
    try:
        with uninterrupted():
            step = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options)
        return step.wait()
    finally:
        if step and step.returncode is None:
            with uninterrupted():
                _signal_group(step.pid, signal.SIGTERM)
                with suppress(subprocess.TimeoutExpired):
                    step.wait(5)
                _signal_group(step.pid, signal.SIGKILL)
                step.wait()


class Daemon:
    """A named process that leads its own group. `run/NAME.pid` is for people; `run/NAME.json` is for us."""

    def __init__(self, home: Home, name: str) -> None:
        self.home = home
        self.name = name
        self._record = home.run / f"{name}.json"
        self._pid_file = home.run / f"{name}.pid"

    def start(self, command: Sequence[str], **options: Any) -> int:
        with uninterrupted(), self.home.log(self.name).open("ab") as log:
            child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options)
            _children[child.pid] = child
            record = {"pid": child.pid, "born": _birth(child.pid), "place": self._place(), "by": os.getpid()}
            write_privately(self._record, json.dumps(record))
            write_privately(self._pid_file, str(child.pid))
        return child.pid

    def started_by(self, pid: int) -> bool:
        return self._read().get("by") == pid

    def is_running(self) -> bool:
        record = self._read()
        if not record:
            return False
        pid = record["pid"]
        if pid in _children and _children[pid].poll() is not None:
            del _children[pid]
        try:
            return _birth(pid) == record["born"] and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False

    def ask_to_stop(self, number: int = signal.SIGTERM) -> None:
        if self.is_running():
            with suppress(ProcessLookupError):
                os.kill(self._read()["pid"], number)

    def finish(self, patience: float = 0) -> None:
        """Wait for it to end, then kill what is left of its group, such as the pool of a dead worker."""
        wait_until(lambda: not self.is_running(), patience)
        record = self._read()
        if record and _birth(record["pid"]) in (record["born"], None):
            _signal_group(record["pid"], signal.SIGKILL)
            wait_until(lambda: not self.is_running() and not _group_lives(record["pid"]), 5)
        self._record.unlink(missing_ok=True)
        self._pid_file.unlink(missing_ok=True)

    def _read(self) -> dict[str, Any]:
        record = read_json(self._record)
        return record if record.get("place") == self._place() else {}

    def _place(self) -> str:
        """A record means nothing after a reboot, or in a copy of the home."""
        boot = _BOOT_ID.read_text().strip() if _BOOT_ID.exists() else psutil.boot_time()
        return f"{boot}/{self.home.run.stat().st_ino}"


def stop_together(daemons: Sequence[Daemon], patience: float) -> None:
    with uninterrupted():
        for daemon in daemons:
            daemon.ask_to_stop()
        wait_until(lambda: not any(daemon.is_running() for daemon in daemons), patience)
        for daemon in daemons:
            daemon.finish()


def _birth(pid: int) -> float | None:
    """Tells a process from a later one with the same id."""
    try:
        if psutil.LINUX:  # Ticks since boot. psutil's answer there moves whenever the clock is set.
            return int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[19])
        return psutil.Process(pid).create_time()
    except (OSError, psutil.Error):
        return None


def _signal_group(group: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)


def _group_lives(group: int) -> bool:
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getpgid(pid) == group and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                return True
    return False
