"""`python -m tests.upgrades.make` keeps what this version stores, for every later one to read."""

import os
import shutil
import tomllib
from pathlib import Path

import django
from django.core.management import call_command
from django.test.utils import setup_test_environment

from memsteward.embedded.prepare import closing_connections
from memsteward.embedded.stores import Stores
from tests.harness.plugin import temporary_home
from tests.harness.product import clean_environment

HERE = Path(__file__).resolve().parent
SECRET_KEY = "only-for-tests-and-known-to-everyone-" * 2


def main():
    version = tomllib.loads((HERE.parents[1] / "pyproject.toml").read_text())["project"]["version"]
    target = HERE / "releases" / version
    if target.exists():
        raise SystemExit(f"{target} exists. A release's files are never made again: raise the version first.")
    with temporary_home() as home:
        stores = Stores(home, clean_environment() | {"MEMSTEWARD_SECRET_KEY": SECRET_KEY}, durable=False)
        environment = stores.environment()
        os.environ.clear()
        os.environ.update(environment)
        django.setup()
        setup_test_environment()
        from tests.upgrades.story import write_release  # Models can't be imported any earlier.

        draft = home.path / "draft"
        draft.mkdir()
        with stores.running(), closing_connections():
            call_command("migrate", verbosity=0)
            write_release(draft)
        shutil.copytree(draft, target, copy_function=shutil.copyfile)
    print(f"Wrote {target}")


if __name__ == "__main__":
    main()
