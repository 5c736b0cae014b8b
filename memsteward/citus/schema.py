"""Whether the schema can be placed as declared. It reads PostgreSQL's catalogue, and needs no Citus."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from django.apps import apps
from django.db.backends.base.base import BaseDatabaseWrapper

from memsteward.citus.placements import UNENFORCED, Kind, Placement
from tenancy.citus import ask

_NAMES = """ARRAY(SELECT attname::text FROM unnest({numbers}) WITH ORDINALITY AS key (number, place)
    JOIN pg_attribute ON attrelid = {table} AND attnum = number ORDER BY place)"""
_FOREIGN_KEYS = f"""SELECT conname, pg_get_constraintdef(oid),
        conrelid::regclass::text, {_NAMES.format(numbers="conkey", table="conrelid")},
        confrelid::regclass::text, {_NAMES.format(numbers="confkey", table="confrelid")}
    FROM pg_constraint WHERE contype = 'f' AND conrelid::regclass::text = ANY (%s)"""  # noqa: S608
_UNIQUE_KEYS = f"""SELECT indexrelid::regclass::text, indrelid::regclass::text,
        {_NAMES.format(numbers="indkey[:indnkeyatts - 1]", table="indrelid")}
    FROM pg_index WHERE (indisunique OR indisexclusion) AND indrelid::regclass::text = ANY (%s)"""  # noqa: S608
_REQUIRED_UUIDS = """SELECT attrelid::regclass::text, attname::text FROM pg_attribute
    WHERE attnotnull AND atttypid = 'uuid'::regtype"""
_TRIGGERS = """SELECT tgname, tgrelid::regclass::text FROM pg_trigger
    WHERE NOT tgisinternal AND tgrelid::regclass::text = ANY (%s)"""


class ForeignKey(NamedTuple):
    name: str
    definition: str
    table: str
    columns: list[str]
    target: str
    target_columns: list[str]

    @property
    def is_unenforced(self) -> bool:
        return (self.table, *self.columns) in UNENFORCED


def foreign_keys(database: BaseDatabaseWrapper, placed: Mapping[str, Placement]) -> list[ForeignKey]:
    return [ForeignKey(*row) for row in ask(database, _FOREIGN_KEYS, list(placed))]


def obstacles(database: BaseDatabaseWrapper, placed: Mapping[str, Placement]) -> Iterator[str]:
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    for table in sorted(ours.intersection(database.introspection.table_names()) - set(placed)):
        yield f"{table} has no placement in memsteward/citus/placements.py."
    sharded = {table: place.column for table, place in placed.items() if place.column}
    for table, column in sorted(set(sharded.items()) - set(ask(database, _REQUIRED_UUIDS))):
        yield f"{table} is sharded by {column}, which must be a uuid that is never null."
    for name, table, columns in ask(database, _UNIQUE_KEYS, list(sharded)):
        if sharded[table] not in columns:
            yield f"The unique key {name} of {table} lacks {sharded[table]}."
    for key in foreign_keys(database, placed):
        if not (key.is_unenforced or _can_be_enforced(key, placed)):
            yield f"Citus can't enforce the foreign key {key.name} from {key.table} to {key.target}."
    leaving = [table for table, place in placed.items() if place.kind != Kind.COORDINATOR]
    for name, table in ask(database, _TRIGGERS, leaving):
        yield f"Citus can't run the trigger {name} of {table}."


def _can_be_enforced(key: ForeignKey, placed: Mapping[str, Placement]) -> bool:
    source, target = placed[key.table], placed.get(key.target, Placement(Kind.COORDINATOR))
    if target.column:
        pairs = list(zip(key.columns, key.target_columns, strict=True))
        return source.kind == target.kind and (source.column, target.column) in pairs
    return target.kind == Kind.REFERENCE or source.kind == Kind.COORDINATOR
