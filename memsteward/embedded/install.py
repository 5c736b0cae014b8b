"""Install PostgreSQL, pgvector and Redis from conda-forge into the prefix named on the command line."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

import rattler
from rattler.install import InstallerReporter

from memsteward.embedded.binaries import COMPLETE, SPECS
from memsteward.embedded.locks import is_held, locked
from memsteward.embedded.messages import say

MEGABYTE = 1_000_000


class Progress(InstallerReporter):
    """A line for each fifth of the download, which reads as well in a log as on a terminal."""

    def __init__(self, total: int) -> None:
        self.total = max(total, 1)
        self.received: dict[int, int] = {}
        self.fifths = 0

    def on_download_start(self, cache_entry: int) -> int:
        self.received[cache_entry] = 0
        return cache_entry

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self.received[download_idx] = progress
        done = sum(self.received.values())
        if (fifths := done * 5 // self.total) > self.fifths:
            self.fifths = fifths
            say(f"  {done // MEGABYTE} of {self.total // MEGABYTE} MB")


async def install(prefix: Path, channel: str) -> None:
    client = rattler.Client.default_client(timeout=600)
    records = await rattler.solve(
        [channel],
        SPECS,
        gateway=rattler.Gateway(cache_dir=prefix.parent / "index", client=client),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    # The protocol's other callbacks are optional, which its stubs don't say.
    progress = Progress(sum(record.size or 0 for record in records))  # type: ignore[abstract]
    await rattler.install(
        records,
        prefix,
        cache_dir=prefix.parent / "packages",
        client=client,
        execute_link_scripts=False,
        reporter=progress,
    )


def install_once(prefix: Path) -> None:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    lock = prefix.parent / "install.lock"
    if is_held(lock):
        say("Waiting for another Memsteward to finish downloading PostgreSQL and Redis")
    with locked(lock):
        if (prefix / COMPLETE).exists():
            return
        say(f"Downloading PostgreSQL, pgvector and Redis into {prefix.parent} (first run only)")
        # The programs have their prefix written into them, so they can't be built aside and moved.
        shutil.rmtree(prefix, ignore_errors=True)
        asyncio.run(install(prefix, os.environ.get("MEMSTEWARD_CONDA_CHANNEL") or "conda-forge"))
        (prefix / COMPLETE).touch()


def main() -> int:
    try:
        install_once(Path(sys.argv[1]))
    except Exception as error:  # rattler's errors share no base class.
        say(
            f"Could not download PostgreSQL and Redis: {str(error).strip()}\n"
            "Check the network, any proxy and the free disk space, then try again. MEMSTEWARD_CONDA_CHANNEL "
            "names a mirror of conda-forge and MEMSTEWARD_CACHE_DIR another folder. To use your own servers, "
            "set DATABASE_URL and REDIS_URL."
        )
        return 1
    return 0


if __name__ == "__main__":
    # rattler's threads can crash an interpreter that is shutting down, which would read as a failure.
    os._exit(main())
