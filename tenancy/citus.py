"""What the rest of the code must know about Citus. On plain PostgreSQL none of it changes anything."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

SETTINGS = {
    # Without these two a worker never learns the owner, and row-level security hides their own rows.
    "citus.propagate_set_commands": "local",
    "citus.select_opens_transaction_block": "on",
    # One connection to each worker. After using more, a transaction can't change what foreign keys lead to.
    "citus.multi_shard_modify_mode": "sequential",
}

_AN_OWNER_TABLE = """SELECT logicalrelid::text FROM pg_dist_partition
    WHERE partmethod = 'h' AND column_to_column_name(logicalrelid, partkey) = 'owner_id' LIMIT 1"""
_ONE_OF_EACH_GROUP = """SELECT min(logicalrelid::text) FROM pg_dist_partition
    WHERE partmethod = 'h' GROUP BY colocationid"""
_PREPARED = """SELECT coalesce(string_agg(gid, ' '), '') FROM pg_prepared_xacts
    WHERE database = current_database()"""


def ask(database: BaseDatabaseWrapper, sql: str, *values: Any) -> list[tuple[Any, ...]]:
    with database.cursor() as cursor:
        cursor.execute(sql, values or None)
        return list(cursor.fetchall()) if cursor.description else []


def has_citus(database: BaseDatabaseWrapper) -> bool:
    return bool(ask(database, "SELECT 1 FROM pg_extension WHERE extname = 'citus'"))


@cache
def on_citus() -> bool:
    """Asked once by a process, since `distribute` runs only while the product is stopped."""
    return has_citus(connection)


def citus_tables(database: BaseDatabaseWrapper) -> set[str]:
    """Those whose rows are in shards, wherever the shards are."""
    if not has_citus(database):
        return set()
    return {name for (name,) in ask(database, "SELECT logicalrelid::text FROM pg_dist_partition")}


def require_forwarded_scope() -> None:
    if not (on_citus() and citus_tables(connection)):
        return
    for name, value in SETTINGS.items():
        if ask(connection, "SELECT current_setting(%s)", name) != [(value,)]:
            raise ImproperlyConfigured(
                f"On Citus, {name} must be {value} for the role in DATABASE_URL. "
                "`memsteward distribute` sets it for the database; remove what overrides it."
            )


def join_owner_tables(database: BaseDatabaseWrapper, table: str) -> None:
    """Shard a new table of owner data like the others, if they are. Until then it can't refer to them."""
    if fellows := has_citus(database) and ask(database, _AN_OWNER_TABLE):
        ask(
            database,
            "SELECT create_distributed_table(%s, 'owner_id', colocate_with => %s)",
            table,
            *fellows[0],
        )
        drop_local_rows(database, table)


def drop_local_rows(database: BaseDatabaseWrapper, table: str) -> None:
    """Citus leaves a moved table's old rows on the coordinator, where no deletion would reach them."""
    ask(database, "SELECT truncate_local_data_after_distributing_table(%s)", table)


def alter_columns(database: BaseDatabaseWrapper, table: str, changes: list[str]) -> None:
    """For SET STATISTICS and SET STORAGE, which Citus won't pass on to a table's shards."""
    if not changes:
        return
    command = f"ALTER TABLE %s {', '.join(f'ALTER COLUMN {change}' for change in changes)}"
    if table not in citus_tables(database):
        ask(database, command % database.ops.quote_name(table))
        return
    with transaction.atomic(using=database.alias):
        ask(database, "SET LOCAL citus.enable_ddl_propagation = off")
        ask(database, command % database.ops.quote_name(table))
        ask(database, "SET LOCAL citus.enable_ddl_propagation = on")
        # The shards are reached by other connections, which can't yet see a new column.
        transaction.on_commit(partial(on_shards, database, table, command), using=database.alias)


@contextmanager
def one_snapshot(admin: BaseDatabaseWrapper) -> Iterator[None]:
    """A read-only transaction that sees one moment. Citus alone would give each connection its own."""
    groups = ask(admin, _ONE_OF_EACH_GROUP) if has_citus(admin) else []
    with transaction.atomic(using=admin.alias):
        ask(admin, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        if groups:
            ask(admin, "SET LOCAL citus.multi_shard_modify_mode = sequential")
            with closing(admin.copy()) as gate:
                # Every commit that spans nodes writes to this table, so none is half done meanwhile.
                ask(gate, "SET lock_timeout = '30s'")
                ask(gate, "BEGIN; LOCK pg_dist_transaction IN EXCLUSIVE MODE")
                for (table,) in groups:
                    ask(admin, f"SELECT 1 FROM {table} LIMIT 1")  # noqa: S608
        yield


def undecided_commits() -> set[str]:
    """Transactions that a worker has prepared, and has yet to be told the outcome of."""
    return {name for names in on_workers(connection, _PREPARED) for name in names.split()}


def on_workers(database: BaseDatabaseWrapper, query: str) -> list[str]:
    """Each worker's answer to a query for one value. They answer outside the caller's transaction."""
    return _answers(database, "SELECT success, result FROM run_command_on_workers(%s)", query)


def on_nodes(database: BaseDatabaseWrapper, query: str) -> list[str]:
    """The same, with the coordinator. Unlike an ordinary connection, these see the shards in `pg_class`."""
    return _answers(database, "SELECT success, result FROM run_command_on_all_nodes(%s)", query)


def on_shards(database: BaseDatabaseWrapper, table: str, command: str) -> list[str]:
    """The same from every copy of a table's shards. `%s` in the command stands for the shard."""
    return _answers(database, "SELECT success, result FROM run_command_on_placements(%s, %s)", table, command)


def _answers(database: BaseDatabaseWrapper, sql: str, *values: str) -> list[str]:
    rows = ask(database, sql, *values)
    for success, result in rows:
        if not success:
            raise OperationalError(f"A Citus node did not answer: {result}")
    return [result for _, result in rows]
