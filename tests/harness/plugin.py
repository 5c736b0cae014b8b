"""The pytest plugin that gives each run its own PostgreSQL and Redis, before Django reads its settings."""

import gc
import os
import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from memsteward.embedded.home import Home
from memsteward.embedded.messages import StartupError
from memsteward.embedded.stores import Stores
from tests.harness.product import Product, clean_environment

# The headless shell draws the same pages for half the processor time.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
    # No page lives long enough to repay optimising its scripts.
    "--js-flags=--no-opt --no-maglev --single-threaded --min-semi-space-size=32",
]


@contextmanager
def temporary_home():
    with tempfile.TemporaryDirectory(prefix="memsteward-test-") as folder:
        yield Home(Path(folder).resolve())


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    gc.set_threshold(50_000)  # At Python's own 700, collecting takes a quarter of a migration's time.
    stack = ExitStack()
    early_config.add_cleanup(stack.close)
    given = clean_environment()
    for name in ("DATABASE_URL", "DATABASE_ADMIN_URL"):
        if url := os.environ.get(f"MEMSTEWARD_TEST_{name}"):
            given[name] = url
    try:
        stores = Stores(stack.enter_context(temporary_home()), given, durable=False)
        environment = stores.environment()
        os.environ.clear()
        os.environ.update(environment)
        options = early_config.known_args_namespace
        if not (options.help or options.version or options.collectonly):
            stack.enter_context(stores.running())
    except StartupError as error:
        raise pytest.UsageError(str(error)) from error


@pytest.fixture(scope="session")
def product():
    """A real `memsteward up` with its own database, shared by the whole run."""
    with Product() as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # As long as an action gets. A busy machine outlasts the usual 5 s.
    # Playwright keeps an event loop running in this thread, which Django would take for async code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        path = next(filter(None, map(shutil.which, [*BROWSERS, playwright.chromium.executable_path])), None)
        if not path:
            message = "No browser: install Chromium, or run `.venv/bin/playwright install chromium`."
            if os.environ.get("CI"):
                pytest.fail(message)
            pytest.skip(message)
        chromium = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        yield chromium
        chromium.close()
