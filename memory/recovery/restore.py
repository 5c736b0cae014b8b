"""Replacing the database with a backup, in one transaction: a failure leaves the old one whole."""

import io
import time
from collections.abc import Iterable
from typing import Any
from zipfile import ZipFile

import psycopg
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from psycopg import sql

from ledger.models import Entry
from memory.recovery.archive import Manifest, read_rows, read_table
from memory.recovery.schema import admin_connection, raw_cursor, tables_after

# Connections that were just closed take a moment to go.
PATIENCE_SECONDS = 3.0

_SERVING = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s"
_FOREIGN_KEYS = """SELECT relname, conname, pg_get_constraintdef(pg_constraint.oid)
    FROM pg_constraint JOIN pg_class ON pg_class.oid = conrelid
    WHERE contype = 'f' AND conrelid IN (SELECT quote_ident(unnest(%s::text[]))::regclass)"""


def require_known_schema(manifest: Manifest) -> None:
    if not set(manifest.migrations) <= set(MigrationLoader(None).graph.nodes):
        raise CommandError("A newer version of Memsteward made this backup. Restore it with that version.")


def require_stopped() -> None:
    """The command line checks this home. The database knows of other machines."""
    connection.close()
    connection.close_pool()  # type: ignore[attr-defined]
    name = connection.settings_dict["OPTIONS"]["application_name"]
    with admin_connection().cursor() as cursor:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            cursor.execute(_SERVING, [name])
            if cursor.fetchone() is None:
                return
            time.sleep(0.02)
    raise CommandError("Memsteward is still connected to this database. Stop it on every machine first.")


def ledger_files(archive: ZipFile, manifest: Manifest) -> set[str]:
    """The batches that the ledger had when the backup was made."""
    return {
        row["batch"] for row in read_rows(archive, manifest, Entry._meta.db_table) if row["written"] == "t"
    }


def replace_database(archive: ZipFile, manifest: Manifest) -> None:
    admin = admin_connection()
    try:
        with transaction.atomic(using=admin.alias), raw_cursor(admin) as cursor:
            # A migration that moves rows must be able to alter their table afterwards.
            cursor.execute("SET LOCAL lock_timeout = '30s'; SET CONSTRAINTS ALL IMMEDIATE")
            _drop_tables(admin, cursor)
            cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
            _load(cursor, archive, manifest, _create_tables(admin, manifest))
            call_command("migrate", interactive=False, verbosity=0, stdout=io.StringIO())
            for table in set(admin.introspection.table_names()) & {table.name for table in manifest.tables}:
                cursor.execute(sql.SQL("ANALYZE {}").format(sql.Identifier(table)))
    except (psycopg.Error, DatabaseError) as error:
        # PostgreSQL's own message may quote a row.
        cause = type(error.__cause__ or error).__name__
        raise CommandError(f"The restore failed ({cause}). The database is as it was.") from None


def _drop_tables(admin: BaseDatabaseWrapper, cursor: psycopg.Cursor[Any]) -> None:
    loader = MigrationLoader(admin)
    tables = {
        *tables_after(loader, loader.applied_migrations),
        *tables_after(loader, loader.graph.leaf_nodes()),
        "django_migrations",
    }
    cursor.execute(sql.SQL("DROP TABLE IF EXISTS {} CASCADE").format(_names(tables)))


def _create_tables(admin: BaseDatabaseWrapper, manifest: Manifest) -> list[str]:
    executor, wanted = MigrationExecutor(admin), set(manifest.migrations)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [step for step in whole if (step[0].app_label, step[0].name) in wanted]
    executor.migrate(manifest.migrations, plan=plan)
    return tables_after(executor.loader, wanted)


def _load(cursor: psycopg.Cursor[Any], archive: ZipFile, manifest: Manifest, tables: list[str]) -> None:
    if not {table.name for table in manifest.tables} <= set(tables):
        raise CommandError("The backup names a table that is not Memsteward's. The database is as it was.")
    # Without foreign keys the order doesn't matter, and adding them again checks every row at once.
    keys = cursor.execute(_FOREIGN_KEYS, [tables]).fetchall()
    for name, key, _ in keys:
        cursor.execute(sql.SQL("ALTER TABLE {} DROP CONSTRAINT {}").format(*map(sql.Identifier, (name, key))))
    cursor.execute(sql.SQL("TRUNCATE {}").format(_names(tables)))  # A migration may have added rows.
    for table in manifest.tables:
        statement = sql.SQL("COPY {} ({}) FROM STDIN").format(
            sql.Identifier(table.name), _names(table.columns)
        )
        with cursor.copy(statement) as copy:
            for chunk in read_table(archive, table):
                copy.write(chunk)
    for name, key, definition in keys:
        add = sql.SQL("ALTER TABLE {} ADD CONSTRAINT {} {}")
        cursor.execute(add.format(sql.Identifier(name), sql.Identifier(key), sql.SQL(definition)))
    for sequence, value in manifest.sequences.items():
        cursor.execute("SELECT setval(quote_ident(%s)::regclass, %s)", [sequence, value])


def _names(names: Iterable[str]) -> sql.Composed:
    return sql.SQL(", ").join(map(sql.Identifier, names))
