import io

import pytest
from django.core.management import call_command
from django.db import connection, connections

from memory.recovery.restore import _create_tables

RECORDED = {}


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


def create_tables_as_before(admin, manifest):
    """Working out the migrations' SQL takes seconds and always gives the same, so a run does it once."""
    key, statements = tuple(manifest.migrations), []

    def note(execute, sql, values, many, context):
        if not sql.lstrip().startswith("SELECT"):
            statements.append((sql, values))
        return execute(sql, values, many, context)

    if key not in RECORDED:
        with admin.execute_wrapper(note):
            RECORDED[key] = statements, _create_tables(admin, manifest)
    else:
        with admin.cursor() as cursor:
            for sql, values in RECORDED[key][0]:
                cursor.execute(sql, values)
    return RECORDED[key][1]


class Backup:
    def __init__(self, path):
        self.path = path

    def make(self):
        return command("backup", self.path)

    def restore(self, *arguments):
        return command("restore", self.path, *arguments)


@pytest.fixture
def backup(tmp_path, monkeypatch):
    monkeypatch.setattr("memory.recovery.restore._create_tables", create_tables_as_before)
    return Backup(tmp_path / "a backup.zip")
