"""The only way for the serving role to remove audit events.

The caller names the last event to go, having checked the chain and the holds. The function takes the
period from the recorded schedule and the time from the database, and logs what it did.
"""

from typing import Any

from django.db import migrations

FUNCTION = """
CREATE OR REPLACE FUNCTION trim_audit_log(organisation uuid, last_id bigint) RETURNS integer
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    period integer;
    removed integer;
BEGIN
    SELECT audit_days INTO period FROM {schema}.policies_retentionversion
    WHERE organisation_id = organisation ORDER BY version DESC LIMIT 1;
    IF period IS NULL THEN
        RETURN 0;
    END IF;
    period := greatest(period, 90);
    IF (SELECT max(occurred_at) FROM {schema}.audit_event
        WHERE organisation_id = organisation AND id <= last_id) >= now() - period * interval '24 hours' THEN
        RETURN 0;
    END IF;
    DELETE FROM {schema}.audit_event WHERE organisation_id = organisation AND id <= last_id
        AND occurred_at < now() - period * interval '24 hours';
    GET DIAGNOSTICS removed = ROW_COUNT;
    IF removed > 0 THEN
        DELETE FROM {schema}.audit_checkpoint WHERE organisation_id = organisation AND through < last_id;
        INSERT INTO {schema}.audit_event (occurred_at, organisation_id, action, actor_kind, reason, details)
        VALUES (now(), organisation, 'audit.trimmed', 'system', '',
            jsonb_build_object('events', removed, 'through', last_id, 'days', period));
    END IF;
    RETURN removed;
END $$;
REVOKE ALL ON FUNCTION trim_audit_log(uuid, bigint) FROM PUBLIC
"""


def create(apps: Any, schema_editor: Any) -> None:
    with schema_editor.connection.cursor() as cursor:
        cursor.execute("SELECT quote_ident(current_schema)")
        cursor.execute(FUNCTION.format(schema=cursor.fetchone()[0]))


def undo(apps: Any, schema_editor: Any) -> None:
    schema_editor.execute("DROP FUNCTION trim_audit_log(uuid, bigint)")


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial"), ("policies", "0001_initial")]

    operations = [migrations.RunPython(create, undo)]
