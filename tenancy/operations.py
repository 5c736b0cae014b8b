"""Migration operations for the keys and protections that Django's models can't express."""

from typing import Any

from django.db import models
from django.db.migrations.operations.base import Operation

from tenancy.citus import alter_columns, join_owner_tables
from tenancy.models import OwnedForeignKey
from tenancy.scope import OWNER_SETTING

# After a transaction the setting reads as '' instead of NULL.
_IS_OWNER = f"owner_id = NULLIF(current_setting('{OWNER_SETTING}', true), '')::uuid"
_TYPES_WITHOUT_TEXT = ("uuid", "boolean", "smallint", "integer", "bigint", "double", "timestamp")


class ProtectOwnerTable(Operation):
    """Put the owner in every key, force row-level security, and keep text out of `pg_stats`.

    Run it in the migration that creates the table, after the tables it refers to, and again in any
    migration that adds a column. It changes only what is missing.
    """

    def __init__(self, model_name: str) -> None:
        self.model_name = model_name

    def describe(self) -> str:
        return f"Protect the owner table of {self.model_name}"

    def state_forwards(self, app_label: str, state: Any) -> None:
        """Django goes on treating `id` as the key."""

    def database_backwards(self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any) -> None:
        """Protection stays until the table or column is dropped."""

    def database_forwards(self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any) -> None:
        model = to_state.apps.get_model(app_label, self.model_name)
        name, quote = model._meta.db_table, schema_editor.quote_name
        with schema_editor.connection.cursor() as cursor:
            constraints = schema_editor.connection.introspection.get_constraints(cursor, name)

        def alter(change: str) -> None:
            schema_editor.execute(f"ALTER TABLE {quote(name)} {change}")

        key = f"{name}_pkey"
        is_new = constraints[key]["columns"] == ["id"]
        if is_new:
            alter(f"DROP CONSTRAINT {quote(key)}, ADD CONSTRAINT {quote(key)} PRIMARY KEY (owner_id, id)")
            alter("ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
            schema_editor.execute(f"CREATE POLICY one_owner ON {quote(name)} USING ({_IS_OWNER})")

        changes = []
        for field in model._meta.concrete_fields:
            column, kind = quote(field.column), field.db_type(schema_editor.connection)
            if kind.endswith("]") or not kind.startswith(_TYPES_WITHOUT_TEXT):
                changes.append(f"{column} SET STATISTICS 0")
            if kind.startswith("halfvec"):
                changes.append(f"{column} SET STORAGE PLAIN")
        alter_columns(schema_editor.connection, name, changes)
        if is_new:
            join_owner_tables(schema_editor.connection, name)

        for field in model._meta.concrete_fields:
            column, reference = quote(field.column), f"{name}_{field.column}_fk"
            if isinstance(field, OwnedForeignKey) and reference not in constraints:
                target: type[models.Model] = field.remote_field.model
                alter(
                    f"ADD CONSTRAINT {quote(reference)} FOREIGN KEY (owner_id, {column}) "
                    f"REFERENCES {quote(target._meta.db_table)} (owner_id, id) ON DELETE CASCADE"
                )
                schema_editor.execute(f"CREATE INDEX ON {quote(name)} (owner_id, {column})")


class WidenKey(Operation):
    """Add to a control table's primary key the column that Citus shards it by. Django still goes by `id`."""

    def __init__(self, model_name: str, column: str) -> None:
        self.model_name, self.column = model_name, column

    def describe(self) -> str:
        return f"Add {self.column} to the primary key of {self.model_name}"

    def state_forwards(self, app_label: str, state: Any) -> None:
        """The model doesn't change."""

    def database_forwards(self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any) -> None:
        self._set_key(to_state.apps.get_model(app_label, self.model_name), schema_editor, "id", self.column)

    def database_backwards(self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any) -> None:
        self._set_key(to_state.apps.get_model(app_label, self.model_name), schema_editor, "id")

    def _set_key(self, model: type[models.Model], schema_editor: Any, *columns: str) -> None:
        name, quote = model._meta.db_table, schema_editor.quote_name
        key = quote(f"{name}_pkey")
        schema_editor.execute(
            f"ALTER TABLE {quote(name)} DROP CONSTRAINT {key}, "
            f"ADD CONSTRAINT {key} PRIMARY KEY ({', '.join(map(quote, columns))})"
        )
