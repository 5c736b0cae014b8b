"""Root and ordinary users can both run the product. Run by an ordinary user, every other test shows that."""

import os
import pwd
import shutil
import stat
import sys
import sysconfig
import tempfile
from pathlib import Path

import psutil
import pytest

from memory.embedding.download import model_files
from memsteward.embedded.binaries import cache_folder
from memsteward.embedded.processes import PACKAGES
from tests.harness.client import api, recall, tell
from tests.harness.product import Product

pytestmark = pytest.mark.skipif(os.geteuid() != 0 or not psutil.LINUX, reason="Needs root on Linux.")


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def within_reach(folder, copy, *skipped):
    """The folder if every user can enter it, else a copy: root's Python often lives in root's home."""
    if all(part.stat().st_mode & stat.S_IXOTH for part in (folder, *folder.parents)):
        return folder
    # Another process may be writing bytecode, under a name that is gone a moment later.
    ignore = shutil.ignore_patterns("*.pyc.*", *skipped)
    return shutil.copytree(folder, copy, symlinks=True, ignore=ignore, copy_function=link_or_copy)


def test_root_runs_postgres_unprivileged_without_opening_the_folders_above_it(product):
    assert psutil.Process(product.pid("postgres")).uids().effective != 0
    assert stat.S_IMODE(product.home.stat().st_mode) == 0o700
    assert stat.S_IMODE(product.home.parent.stat().st_mode) == 0o700


def test_an_ordinary_user_runs_the_whole_product():
    user = pwd.getpwnam("nobody")
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        os.chown(folder, user.pw_uid, user.pw_gid)
        folder.chmod(0o755)
        base = within_reach(Path(sys.base_prefix), folder / "python", "site-packages", "test")
        libraries = within_reach(Path(sysconfig.get_path("purelib")), folder / "libraries")
        source = within_reach(PACKAGES, folder / "source", ".*")
        model = model_files()
        for file in (model.onnx, model.tokenizer):
            Path(shutil.copy(file, folder)).chmod(0o644)
        env = {
            "HOME": name,
            "LD_LIBRARY_PATH": str(base / "lib"),
            "PYTHONPATH": f"{source}:{libraries}",
            "MEMSTEWARD_CACHE_DIR": str(cache_folder()),
            "MEMSTEWARD_MODEL_DIR": name,
        }
        command = [str(base / "bin" / f"python{sysconfig.get_python_version()}"), "-m", "memsteward"]
        account = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
        with Product(env, home=folder / "home", command=command, cwd=folder, **account) as product:
            assert {process.uids().effective for process in product.processes()} == {user.pw_uid}
            with api(product, product.create_key()) as client:
                tell(client, "I live in Lisbon.")
                assert "Lisbon" in recall(client, "where do I live?")
