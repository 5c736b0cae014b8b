"""Bring .venv up to date, then become one of its programs: in_venv.py [--dev] PROGRAM [ARGUMENTS]."""

import fcntl
import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
INSTALLED = VENV / "installed"


def run(command: list[str], failure: str) -> None:
    with subprocess.Popen(command, cwd=ROOT, stdout=sys.stderr, start_new_session=True) as child:
        try:
            child.wait()
        finally:
            if child.returncode is None:
                os.killpg(child.pid, signal.SIGTERM)
                child.wait()
    if child.returncode:
        sys.exit(failure)


def create_venv() -> None:
    """A virtual environment breaks when its folder moves or its Python goes."""
    place = VENV / "created-at"
    moved = place.exists() and place.read_text() != str(ROOT)
    if PYTHON.exists() and (VENV / "bin" / "pip").exists() and not moved:
        return
    print(f"Creating {VENV}", file=sys.stderr, flush=True)
    shutil.rmtree(VENV, ignore_errors=True)
    run(
        [sys.executable, "-m", "venv", str(VENV)],
        "Could not create .venv. On Debian and Ubuntu, install the python3-venv package.",
    )
    place.write_text(str(ROOT))


def install(*, dev: bool) -> None:
    """Does nothing, and so needs no network, while the dependencies are as they were."""
    declared = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(declared).hexdigest()
    wanted = f"{digest} dev" if dev else digest
    if INSTALLED.exists() and INSTALLED.read_text().startswith(wanted):
        return
    print("Installing the Python dependencies, which takes a minute or two", file=sys.stderr, flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    run(
        [*pip, "--constraint", "constraints.txt", "--editable", ".[dev]" if dev else "."],
        "Could not install the Python dependencies; pip's reason is above. "
        "Check the network and any proxy, then try again.",
    )
    INSTALLED.write_text(wanted)


def main(arguments: list[str]) -> None:
    dev = arguments[0] == "--dev"
    program, *rest = arguments[1:] if dev else arguments
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _frame: sys.exit(128 + received))
    with Path(__file__).open() as this_script:
        fcntl.flock(this_script, fcntl.LOCK_EX)  # scripts/run and scripts/test may be started together.
        create_venv()
        install(dev=dev)
    os.execv(VENV / "bin" / program, [str(VENV / "bin" / program), *rest])  # noqa: S606


if __name__ == "__main__":
    main(sys.argv[1:])
