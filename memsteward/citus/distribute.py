"""Moving every table to its placement, in one transaction: a failure leaves the database as it was."""

from collections.abc import Callable, Mapping
from graphlib import TopologicalSorter

from django.db import connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from memsteward.citus.placements import Kind, Placement
from memsteward.citus.schema import ForeignKey, foreign_keys
from tenancy.citus import SETTINGS, ask, drop_local_rows

_PLACED = """SELECT logicalrelid::text, column_to_column_name(logicalrelid, partkey) FROM pg_dist_partition
    WHERE partmethod = 'h' OR repmodel = 't'"""


def moved_tables(admin: BaseDatabaseWrapper) -> dict[str, str | None]:
    """The tables that have left the coordinator, each with the column that it is sharded by, if any."""
    return dict(ask(admin, _PLACED))


def forward_scope(admin: BaseDatabaseWrapper) -> None:
    """For every connection made from now on, this process's too."""
    ((database,),) = ask(admin, "SELECT quote_ident(current_database())")
    for name, value in SETTINGS.items():
        ask(admin, f"ALTER DATABASE {database} SET {name} = '{value}'")
    admin.close()
    connection.close()
    connection.close_pool()  # type: ignore[attr-defined]


def distribute(
    admin: BaseDatabaseWrapper, placed: Mapping[str, Placement], shards: int, report: Callable[[str], None]
) -> list[str]:
    """Gives the tables that it moved."""
    keys, moved, quote = foreign_keys(admin, placed), moved_tables(admin), admin.ops.quote_name
    due = [table for table in _targets_first(placed, keys) if table not in moved]
    # While a table refers to a reference table, Citus counts it as the coordinator's and won't part it from
    # the tables that refer to it.
    lifted = [key for key in keys if key.table in due and placed[key.target].kind == Kind.REFERENCE]
    with transaction.atomic(using=admin.alias):
        ask(admin, "SET LOCAL statement_timeout = 0")
        ask(admin, "SET LOCAL lock_timeout = '30s'")
        for key in [*lifted, *(key for key in keys if key.is_unenforced)]:
            ask(admin, f"ALTER TABLE {quote(key.table)} DROP CONSTRAINT {quote(key.name)}")
        for table in due:
            report(f"{table}: {placed[table].kind}")
            alike = (each for each in placed if each in moved and placed[each].kind == placed[table].kind)
            _move(admin, table, placed[table].column, next(alike, None), shards)
            moved[table] = placed[table].column
        for key in lifted:
            ask(admin, f"ALTER TABLE {quote(key.table)} ADD CONSTRAINT {quote(key.name)} {key.definition}")
        for table in due:
            drop_local_rows(admin, table)
    for table in due:
        ask(admin, f"ANALYZE {quote(table)}")
    return due


def _targets_first(placed: Mapping[str, Placement], keys: list[ForeignKey]) -> list[str]:
    targets = {table: {key.target for key in keys if key.table == table} - {table} for table in placed}
    leaving = {table: targets[table] for table, place in placed.items() if place.kind != Kind.COORDINATOR}
    return list(TopologicalSorter(leaving).static_order())


def _move(
    admin: BaseDatabaseWrapper, table: str, column: str | None, fellow: str | None, shards: int
) -> None:
    if column is None:
        ask(admin, "SELECT create_reference_table(%s)", table)
    elif fellow:
        ask(admin, "SELECT create_distributed_table(%s, %s, colocate_with => %s)", table, column, fellow)
    else:
        first = "SELECT create_distributed_table(%s, %s, colocate_with => 'none', shard_count => %s)"
        ask(admin, first, table, column, shards)
