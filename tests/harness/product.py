"""Run the real `memsteward up`, as an operator would."""

import os
import re
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from memsteward.embedded.processes import python, python_environment, wait_until
from memsteward.embedded.stores import VARIABLES

READY = "Memsteward is ready"
# These say where downloads are kept and where they come from. They lead to nobody's data.
INHERITED = {
    "MEMSTEWARD_CACHE_DIR",
    "MEMSTEWARD_CONDA_CHANNEL",
    "MEMSTEWARD_MODEL_DIR",
    "MEMSTEWARD_POSTGRES_USER",
}


def clean_environment():
    """The caller's environment, less anything that could point a test at real data or change its result."""
    return {
        name: value
        for name, value in os.environ.items()
        if name in INHERITED
        or not (name in VARIABLES or name.startswith(("MEMSTEWARD_", "DJANGO_", "CELERY_")))
    }


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Product:
    """One home and one port. `with Product() as product` starts it, then stops it and removes the home."""

    def __init__(self, env=None, *, home=None, port=None, command=None, **popen_options):
        self._folder = tempfile.TemporaryDirectory(prefix="memsteward-test-")
        self._scratch = Path(self._folder.name).resolve()
        self._popen_options = {"cwd": self._scratch, **popen_options}
        self.home = Path(home) if home else self._scratch / "home"
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = command or python("memsteward")
        base = clean_environment() if command else python_environment(clean_environment())
        self.env = {**base, "MEMSTEWARD_HOME": str(self.home), **(env or {})}
        self.process = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_):
        self.close()

    @property
    def output(self):
        """Stdout and stderr of the latest `up`."""
        return (self._scratch / "output").read_text()

    @property
    def first_key(self):
        """The service key that the first run printed."""
        return re.search(r"Service key.*?(\S+)$", self.output, re.MULTILINE)[1]

    def launch(self, *arguments):
        """Start `up` without waiting for it."""
        with (self._scratch / "output").open("w") as output:
            self.process = subprocess.Popen(
                [*self.command, "up", "--port", str(self.port), *arguments],
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                process_group=0,
                **self._popen_options,
            )
        return self

    def wait_for(self, text, seconds=240):
        wait_until(lambda: text in self.output or self.process.poll() is not None, seconds)
        assert text in self.output, f"`up` never printed {text!r}:\n{self.output}"
        return self

    def start(self, *arguments):
        return self.launch(*arguments).wait_for(READY)

    def stop(self, number=signal.SIGTERM):
        """Signal `up`, wait for it and return its exit status."""
        self.process.send_signal(number)
        try:
            return self.process.wait(60)
        finally:
            self.process.kill()

    def close(self):
        if self.process:
            self.stop()
        self._folder.cleanup()

    def run(self, *arguments, check=True, env=None):
        """Run another command on this home. Returns the CompletedProcess, with text output."""
        result = subprocess.run(
            [*self.command, *arguments],
            env={**self.env, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=240,
            check=False,
            **self._popen_options,
        )
        assert not (check and result.returncode), f"{arguments} failed:\n{result.stdout}{result.stderr}"
        return result

    def create_key(self, org="acme", *arguments):
        return self.run("create-key", "--org", org, *arguments).stdout.splitlines()[-1]

    def urls(self):
        """What `env` prints, as a dictionary."""
        return dict(line.split("=", 1) for line in self.run("env").stdout.splitlines())

    def pid(self, name):
        """The id of `up`, `web`, `worker`, `beat`, `postgres` or `redis`; None while it has none."""
        try:
            return int((self.home / "run" / f"{name}.pid").read_text())
        except FileNotFoundError:
            return None

    def processes(self):
        """Every live process that works for this home, whoever its parent now is."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.status() != psutil.STATUS_ZOMBIE and (
                    Path(process.cwd()).is_relative_to(self.home)
                    or process.environ().get("MEMSTEWARD_HOME") == str(self.home)
                ):
                    found.append(process)
        return found
