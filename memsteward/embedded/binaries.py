"""Where the PostgreSQL and Redis programs are kept. Every home of one user shares them."""

import hashlib
import os
import stat
from pathlib import Path

import platformdirs

from memsteward.embedded.messages import StartupError
from memsteward.embedded.processes import python, python_environment, run_step

SPECS = ("postgresql 18.*", "pgvector >=0.8.1,<0.9", "redis-server >=8,<9")
COMPLETE = ".complete"
SYSTEM_CACHE = Path("/var/cache/memsteward")


def cache_folder() -> Path:
    chosen = os.environ.get("MEMSTEWARD_CACHE_DIR") or platformdirs.user_cache_dir("memsteward")
    folder = Path(chosen).expanduser().resolve()
    # Root's PostgreSQL runs as another user, who can't run programs from under a private folder.
    if os.geteuid() == 0 and not _open_to_all(folder):
        return SYSTEM_CACHE
    return folder


def programs() -> Path:
    """The folder of programs, installed first if need be."""
    prefix = cache_folder() / f"services-{hashlib.sha256(repr(SPECS).encode()).hexdigest()[:8]}"
    if not (prefix / COMPLETE).exists():
        # In a process of its own, because the installer's native threads can't be interrupted.
        command = python("memsteward.embedded.install", str(prefix))
        if run_step(command, env=python_environment(os.environ), umask=0o022):
            raise StartupError("PostgreSQL and Redis could not be installed.")
    return prefix / "bin"


def _open_to_all(folder: Path) -> bool:
    return all(part.stat().st_mode & stat.S_IXOTH for part in (folder, *folder.parents) if part.exists())
