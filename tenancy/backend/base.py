"""Django's PostgreSQL backend. It checks pooled connections itself, and avoids what Citus can't run."""

from functools import partial
from typing import Any

from django.db.backends.postgresql import base, operations, schema

from tenancy.backend.checkout import check_out
from tenancy.citus import on_citus


class DatabaseSchemaEditor(schema.DatabaseSchemaEditor):
    def add_field(self, model: Any, field: Any) -> None:
        """Citus won't add a column together with a check or a foreign key, so those follow by themselves."""
        if not on_citus():
            super().add_field(model, field)
            return
        vars(self).update(sql_check_constraint="", sql_create_column_inline_fk=None)
        try:
            super().add_field(model, field)
        finally:
            del self.sql_check_constraint
        if check := field.db_parameters(connection=self.connection)["check"]:
            table = model._meta.db_table
            name = self.quote_name(f"{table}_{field.column}_check")
            self.execute(f"ALTER TABLE {self.quote_name(table)} ADD CONSTRAINT {name} CHECK ({check})", None)


class DatabaseOperations(operations.DatabaseOperations):
    compiler_module = "tenancy.backend.compiler"


class DatabaseWrapper(base.DatabaseWrapper):
    SchemaEditorClass = DatabaseSchemaEditor
    ops_class = DatabaseOperations

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        take = partial(super().get_new_connection, conn_params)
        return check_out(self.pool, take) if self.pool else take()
