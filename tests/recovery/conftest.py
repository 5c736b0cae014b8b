import io

import pytest
from django.core.management import call_command
from django.db import connection, connections


@pytest.fixture(autouse=True)
def storage(settings, tmp_path):
    """A file storage of the test's own."""
    options = {**settings.STORAGES["default"]["OPTIONS"], "location": tmp_path / "files"}
    settings.STORAGES = {**settings.STORAGES, "default": {**settings.STORAGES["default"], "OPTIONS": options}}
    return tmp_path / "files"


@pytest.fixture(autouse=True)
def stopped(migrated):
    """Django's test client unhooks the closing of connections, so a thread of `site` may have kept one."""
    connection.close()
    connection.close_pool()
    with connections["admin"].cursor() as cursor:
        cursor.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND application_name = 'memsteward'"
        )


def command(*arguments, **options):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=output, **options)
    return output.getvalue()


class Backup:
    def __init__(self, path):
        self.path = path

    def make(self):
        return command("backup", self.path)

    def restore(self, *arguments):
        return command("restore", self.path, *arguments)


@pytest.fixture
def backup(tmp_path):
    return Backup(tmp_path / "a backup.zip")
