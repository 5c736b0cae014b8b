"""Sweeping PostgreSQL. Tables and columns come from its catalogue, so none depends on being registered."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from memory.lifecycle.canary.needles import Hit, Needles
from memory.recall.words import terms_of
from tenancy.citus import citus_tables, on_nodes

BATCH = 500
STATISTICS = "pg_stats"

_COLUMNS = """
    SELECT c.oid::regclass::text, a.attname, t.typname
    FROM pg_class c
    JOIN pg_namespace n ON n.oid = c.relnamespace
    JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    JOIN pg_type t ON t.oid = a.atttypid
    WHERE c.relkind IN ('r', 'm') AND c.relispopulated
      AND n.nspname <> 'information_schema' AND n.nspname !~ '^pg_'
      AND (%s OR has_table_privilege(c.oid, 'SELECT'))
    ORDER BY 1, a.attnum
"""
# Their text is only digits, and there is a great deal of it.
_VECTORS = ("vector", "halfvec", "sparsevec")
_KEYWORD_COLUMN = "terms"
_BETWEEN_TERMS = str.maketrans("{},'\":", "      ")
_CATALOGUE = (
    (
        STATISTICS,
        """SELECT tablename || '.' || attname, convert_to(s::text, 'UTF8') FROM pg_stats s
           WHERE schemaname NOT IN ('pg_catalog', 'information_schema')""",
    ),
    (STATISTICS, "SELECT statistics_name, convert_to(s::text, 'UTF8') FROM pg_stats_ext s"),
    ("pg_largeobject", "SELECT oid::text, lo_get(oid) FROM pg_largeobject_metadata"),
)
_SHARD_STATISTICS = """SELECT coalesce(jsonb_agg(ARRAY[tablename || '.' || attname, s::text]), '[]')
    FROM pg_stats s WHERE schemaname NOT IN ('pg_catalog', 'information_schema')"""

Columns = dict[str, str]


def tables_of(database: BaseDatabaseWrapper, *, readable_only: bool = False) -> dict[str, Columns]:
    """Each table's columns, with their types."""
    tables: dict[str, Columns] = defaultdict(dict)
    with database.cursor() as cursor:
        cursor.execute(_COLUMNS, [not readable_only])
        for table, column, kind in cursor.fetchall():
            tables[table][column] = kind
    return tables


def sweep_tables(
    database: BaseDatabaseWrapper,
    needles: Needles,
    tables: Mapping[str, Columns],
    conditions: Mapping[str, str] | None = None,
) -> Iterator[Hit]:
    for table, columns in tables.items():
        read = {name: kind for name, kind in columns.items() if kind not in _VECTORS}
        values = ", ".join(_as_bytes(name, kind) for name, kind in read.items())
        found: dict[str, frozenset[str]] = defaultdict(frozenset)
        query = f"SELECT {values} FROM {table} WHERE {(conditions or {}).get(table, 'true')}"  # noqa: S608
        for rows in _batches(database, query):
            for (name, kind), cells in zip(read.items(), zip(*rows, strict=True), strict=True):
                found[name] |= _found_in_column(needles, name, kind, [bytes(cell) for cell in cells if cell])
        yield from (Hit(table, name, words) for name, words in found.items() if words)


def _as_bytes(name: str, kind: str) -> str:
    column = '"' + name.replace('"', '""') + '"'
    return column if kind == "bytea" else f"convert_to({column}::text, 'UTF8')"


def _found_in_column(needles: Needles, name: str, kind: str, cells: list[bytes]) -> frozenset[str]:
    if kind == "bytea":
        return frozenset().union(*map(needles.found_in, cells))
    text = b"\n".join(cells)
    found = needles.found_in(text)
    if kind == "tsvector" or name == _KEYWORD_COLUMN:
        # Keyword data keeps a word without its ending.
        stems = set(text.decode().translate(_BETWEEN_TERMS).split())
        found |= {word for word in needles.words if (own := set(terms_of(word))) and own <= stems}
    return found


def _batches(database: BaseDatabaseWrapper, query: str) -> Iterator[list[Any]]:
    with transaction.atomic(using=database.alias), database.chunked_cursor() as cursor:
        cursor.execute(query)
        while rows := cursor.fetchmany(BATCH):
            yield rows


def sweep_catalogue(database: BaseDatabaseWrapper, needles: Needles) -> Iterator[Hit]:
    """The planner's samples of column values, on every node of a cluster too, and large objects."""
    for store, query in _CATALOGUE:
        for rows in _batches(database, query):
            for place, data in rows:
                if words := needles.found_in(bytes(data)):
                    yield Hit(store, place, words)
    for answer in on_nodes(database, _SHARD_STATISTICS) if citus_tables(database) else []:
        for place, text in json.loads(answer):
            if words := needles.found_in(text.encode()):
                yield Hit(STATISTICS, place, words)
