"""Writing a backup from one snapshot, while the product goes on serving."""

import os
import tempfile
from pathlib import Path
from typing import Any
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZipFile

import psycopg
from django.core.management import CommandError
from django.db import DatabaseError
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from psycopg import sql

from ledger.writer import own_ledger
from memory.recovery.archive import Manifest, Table, key_checks, write_manifest, write_table
from memory.recovery.schema import admin_connection, raw_cursor, tables_after
from tenancy.citus import one_snapshot

# A session's id is as good as a password, and a restore ends all sessions anyway.
LEFT_OUT = {"django_session"}

_COLUMNS = """SELECT attname FROM pg_attribute WHERE attrelid = quote_ident(%s)::regclass
    AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum"""
_SEQUENCES = """SELECT sequence.relname, pg_sequence_last_value(sequence.oid)
    FROM pg_class sequence JOIN pg_depend ON objid = sequence.oid AND classid = 'pg_class'::regclass
    WHERE sequence.relkind = 'S' AND refobjid IN (SELECT quote_ident(unnest(%s::text[]))::regclass)"""


def back_up(path: Path) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    installation = own_ledger().installation
    if path.exists() and not path.is_file():
        raise CommandError(f"{path} is not a file. Name the file to write.")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".memsteward-backup-") as folder:
            draft = Path(folder) / "draft"
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                    manifest = _dump(archive, installation)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise CommandError(f"Can't write {path}: {error.strerror}.") from None
    except (psycopg.Error, DatabaseError) as error:
        raise CommandError(f"The backup failed: {type(error).__name__} from the database.") from None
    return manifest


def _dump(archive: ZipFile, installation: UUID) -> Manifest:
    admin, began = admin_connection(), timezone.now()
    with one_snapshot(admin), raw_cursor(admin) as cursor:
        loader = MigrationLoader(admin)
        migrations = sorted(loader.applied_migrations)
        if not set(migrations) <= set(loader.graph.nodes) | _squashed(loader):
            raise CommandError("A newer version of Memsteward has migrated this database. Back up with that.")
        names = [name for name in tables_after(loader, migrations) if name not in LEFT_OUT]
        tables = [_dump_table(cursor, archive, name) for name in names]
        sequences = {name: value for name, value in cursor.execute(_SEQUENCES, [names]) if value is not None}
    current = [key for key in migrations if key in loader.graph.nodes]
    manifest = Manifest(installation, began, key_checks()[0], current, tables, sequences)
    write_manifest(archive, manifest)
    return manifest


def _squashed(loader: MigrationLoader) -> set[tuple[str, str]]:
    return {key for migration in loader.replacements.values() for key in migration.replaces}


def _dump_table(cursor: psycopg.Cursor[Any], archive: ZipFile, name: str) -> Table:
    columns = [column for (column,) in cursor.execute(_COLUMNS, [name])]
    statement = sql.SQL("COPY (SELECT {} FROM {}) TO STDOUT").format(
        sql.SQL(", ").join(map(sql.Identifier, columns)), sql.Identifier(name)
    )
    with cursor.copy(statement) as lines:
        return write_table(archive, name, columns, lines)
