"""What a backup holds, and which files a restore refuses."""

import json
import stat
from hashlib import sha256
from zipfile import ZipFile

import psycopg
import pytest
from django.core.management import CommandError
from django.db import connection, connections

from memory.recovery.archive import MANIFEST, open_checked
from memory.recovery.backup import LEFT_OUT
from tests.recovery.conftest import command


def rewrite(path, change):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop(MANIFEST))
    change(manifest, members)
    with ZipFile(path, "w") as archive:
        for name, content in {**members, MANIFEST: json.dumps(manifest)}.items():
            archive.writestr(name, content)


def empty_table(name, *, with_checksum):
    def change(manifest, members):
        members[f"tables/{name}.copy"] = b""
        if with_checksum:
            next(table for table in manifest["tables"] if table["name"] == name)["sha256"] = (
                sha256().hexdigest()
            )

    return change


def test_a_backup_is_private_and_has_every_table(owner, backup):
    assert "kept for 30 days" in backup.make()
    archive, manifest = open_checked(backup.path)
    archive.close()
    tables = set(connections["admin"].introspection.table_names())
    assert tables - {table.name for table in manifest.tables} == {"django_migrations", *LEFT_OUT}
    assert stat.S_IMODE(backup.path.stat().st_mode) == 0o600
    with pytest.raises(CommandError, match="Can't write"):
        command("backup", backup.path.parent / "no such folder" / "backup.zip")


def test_a_bad_file_leaves_the_database_whole(owner, backup):
    owner.remember("I keep bees.")
    backup.make()
    good, path = backup.path.read_bytes(), backup.path
    owner.remember("I came after the backup.")
    for harm, message in [
        (path.unlink, "There is no file"),
        (lambda: path.write_bytes(b""), "not a Memsteward backup"),
        (lambda: path.write_bytes(good[:-100]), "cut off"),
        (lambda: rewrite(path, lambda manifest, _: manifest.update(format="other")), "not a Memsteward"),
        (lambda: rewrite(path, lambda manifest, _: manifest.update(version=2)), "newer format"),
        (lambda: rewrite(path, lambda manifest, _: manifest["migrations"].append(["memory", "x"])), "newer"),
        (lambda: rewrite(path, empty_table("memory_memory", with_checksum=False)), "checksum"),
        # Only the database can find this one, after its tables have been dropped and filled.
        (lambda: rewrite(path, empty_table("memory_memory", with_checksum=True)), "is as it was"),
    ]:
        path.write_bytes(good)
        harm()
        with pytest.raises(CommandError, match=message):
            backup.restore()
        assert len(owner.texts()) == 2


def test_an_older_backup_is_migrated_and_its_age_and_another_secret_key_are_pointed_out(
    owner, backup, settings
):
    owner.remember("I keep bees.")
    backup.make()

    def from_before_sessions(manifest, _):
        manifest["migrations"] = [key for key in manifest["migrations"] if key[0] != "sessions"]
        manifest.update(created_at="2020-01-01T00:00:00+00:00")

    rewrite(backup.path, from_before_sessions)
    settings.SECRET_KEY = "another"
    output = backup.restore()
    assert "older than the 30 days" in output and "secret key is not the one" in output
    assert "django_session" in connection.introspection.table_names()
    assert owner.recalled("do I keep bees?") == ["I keep bees."]


def test_a_restore_refuses_while_another_machine_serves(owner, backup, monkeypatch):
    backup.make()
    monkeypatch.setattr("memory.recovery.restore.PATIENCE_SECONDS", 0.1)
    with psycopg.connect(**connection.get_connection_params()), pytest.raises(CommandError, match="Stop it"):
        backup.restore()
