"""The product's tables as of any set of migrations, and a raw cursor that sees every row."""

from collections.abc import Iterable
from typing import Any

import psycopg
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from tenancy.roles import ADMIN_ALIAS, require_admin_role, require_restricted_role


def admin_connection() -> BaseDatabaseWrapper:
    try:
        require_admin_role()
    except ImproperlyConfigured as error:
        raise CommandError(str(error)) from error
    return connections[ADMIN_ALIAS]


def require_migrated() -> None:
    try:
        require_restricted_role()
    except ImproperlyConfigured as error:
        raise CommandError(str(error)) from error
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise CommandError("The database needs migrating. Set DATABASE_ADMIN_URL and run `migrate`.")


def raw_cursor(admin: BaseDatabaseWrapper) -> psycopg.Cursor[Any]:
    """For COPY, inside a transaction. Its text must not depend on the server's settings."""
    cursor: psycopg.Cursor[Any] = admin.connection.cursor()
    cursor.execute("SET LOCAL statement_timeout = 0; SET LOCAL row_security = off")
    cursor.execute("SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3")
    return cursor


def tables_after(loader: MigrationLoader, migrations: Iterable[tuple[str, str]]) -> list[str]:
    """Never a table that someone else keeps in the same database."""
    known = [key for key in migrations if key in loader.graph.nodes]
    models = loader.graph.make_state(nodes=known).apps.get_models(include_auto_created=True)
    return sorted({model._meta.db_table for model in models if model._meta.managed})
