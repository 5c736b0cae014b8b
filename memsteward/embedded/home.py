"""The folder that holds one installation's state."""

import hashlib
import json
import os
import re
import secrets
import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

from memsteward.embedded.locks import locked
from memsteward.embedded.messages import StartupError

# A socket's whole path must fit in about 100 bytes, and must need no quoting in a URL or a shell.
SOCKET_SAFE = re.compile(r"[A-Za-z0-9_./-]{1,75}")


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def from_environment(cls) -> "Home":
        chosen = os.environ.get("MEMSTEWARD_HOME") or platformdirs.user_data_dir("memsteward")
        return cls(Path(chosen).expanduser().resolve())

    @property
    def run(self) -> Path:
        return self.path / "run"

    def log(self, name: str) -> Path:
        return self.path / "logs" / f"{name}.log"

    def lock(self, name: str) -> Path:
        return self.run / f"{name}.lock"

    def create(self) -> None:
        try:
            for folder in (self.path, self.run, self.path / "logs", self.path / "secrets"):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            owner = self.run.stat().st_uid
        except OSError as error:
            raise StartupError(
                f"Can't keep state in {self.path}: {error.strerror}. "
                "Set MEMSTEWARD_HOME to a folder that you can write to."
            ) from error
        if owner != os.geteuid():
            raise StartupError(f"{self.path} belongs to user {owner}. Run the command as that user.")

    def secret(self, name: str) -> str:
        """Generated on first use, then kept."""
        path = self.path / "secrets" / name
        with locked(self.lock("secrets")):
            if not path.exists():
                write_privately(path, secrets.token_hex(32))
        return path.read_text().strip()

    def old_secret_keys(self) -> str:
        """One a line."""
        path = self.path / "secrets" / "old-secret-keys"
        return path.read_text().strip() if path.exists() else ""

    def rotate_secret_key(self, in_use: str) -> bool:
        """False unless that is this home's key. It is kept before it is replaced, in case of a crash."""
        path = self.path / "secrets" / "secret-key"
        with locked(self.lock("secrets")):
            if not path.exists() or path.read_text().strip() != in_use:
                return False
            write_privately(path.with_name("old-secret-keys"), f"{in_use}\n{self.old_secret_keys()}".strip())
            write_privately(path, secrets.token_hex(32))
        return True

    def last_up(self) -> dict[str, Any]:
        """What the running or most recent `up` recorded about itself."""
        return read_json(self.run / "up.json")

    def record_up(self, **facts: object) -> None:
        write_privately(self.run / "up.json", json.dumps(facts))

    @property
    def socket_path(self) -> Path:
        """The name by which clients reach the sockets in this home: its own, or a short link to it."""
        if SOCKET_SAFE.fullmatch(str(self.path)):
            return self.path
        digest = hashlib.sha256(self.secret("link-salt").encode() + os.fsencode(self.path)).hexdigest()
        # Not TMPDIR, which may itself be long and may differ between two shells.
        return Path(f"/tmp/memsteward-{digest[:16]}/home")  # noqa: S108

    def link_sockets(self) -> None:
        link = self.socket_path
        if link == self.path:
            return
        link.parent.mkdir(mode=0o700, exist_ok=True)
        found = link.parent.lstat()
        if found.st_uid != os.geteuid() or not stat.S_ISDIR(found.st_mode) or found.st_mode & 0o077:
            raise StartupError(
                f"{link.parent} is not private to you. Delete {self.path}/secrets/link-salt "
                "to have another name chosen."
            )
        if not link.is_symlink():
            link.symlink_to(self.path)

    def unlink_sockets(self) -> None:
        link = self.socket_path
        if link != self.path:
            with suppress(OSError):
                link.unlink()
                link.parent.rmdir()


def write_privately(path: Path, text: str) -> None:
    """Readers see the old content or the new, even after a power cut."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(text + "\n")
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text()))
    except (OSError, ValueError, TypeError):
        return {}
