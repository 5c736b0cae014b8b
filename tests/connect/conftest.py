from tests.console.conftest import visit  # noqa: F401
