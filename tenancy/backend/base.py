"""Django's PostgreSQL backend, which on Citus avoids the statements that Citus can't run."""

from typing import Any

from django.db.backends.postgresql import base, operations, schema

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
