"""A way to add a trim's checkpoint as the role that removed the events.

Citus lets only one role change a shard in a transaction. The serving role may add any checkpoint itself, so
this gives it no new right.
"""

from typing import Any

from django.db import migrations

SIGNATURE = "add_empty_checkpoint(uuid, bigint, jsonb, bigint)"
FUNCTION = """
CREATE OR REPLACE FUNCTION add_empty_checkpoint(organisation uuid, place bigint, signed jsonb, last_id bigint)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    INSERT INTO {schema}.audit_checkpoint
        (organisation_id, number, statement, after, through, leaves, earliest, latest, terms)
    VALUES (organisation, place, signed, last_id, last_id, '', 0, 0, ARRAY[]::integer[]);
END $$
"""


def create(apps: Any, schema_editor: Any) -> None:
    with schema_editor.connection.cursor() as cursor:
        cursor.execute("SELECT quote_ident(current_schema)")
        cursor.execute(FUNCTION.format(schema=cursor.fetchone()[0]))
        cursor.execute(f"REVOKE ALL ON FUNCTION {SIGNATURE} FROM PUBLIC")


def undo(apps: Any, schema_editor: Any) -> None:
    schema_editor.execute(f"DROP FUNCTION {SIGNATURE}")


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial")]

    operations = [migrations.RunPython(create, undo)]
