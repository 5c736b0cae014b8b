"""The only way for the serving role to remove audit events.

The caller names an organisation and nothing else. The function takes the period from the recorded schedule
and the time from the database, removes only an unbroken run of the oldest events, and logs that it did.
"""

from typing import Any

from django.db import migrations

FUNCTION = """
CREATE OR REPLACE FUNCTION trim_audit_log(organisation uuid) RETURNS integer
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    period integer;
    removed integer;
    last_id bigint;
BEGIN
    SELECT audit_days INTO period FROM {schema}.policies_retentionversion
    WHERE organisation_id = organisation ORDER BY version DESC LIMIT 1;
    IF period IS NULL THEN
        RETURN 0;
    END IF;
    period := greatest(period, 90);
    WITH oldest AS (
        SELECT id, max(occurred_at) OVER (ORDER BY id) AS latest FROM {schema}.audit_event
        WHERE organisation_id = organisation ORDER BY id LIMIT 20000
    ), lapsed AS (
        SELECT id FROM oldest WHERE latest < now() - make_interval(days => period)
        -- A day's worth at a time, or the log would fill with its own trims.
        AND (SELECT min(latest) FROM oldest) < now() - make_interval(days => period + 1)
    ), gone AS (
        DELETE FROM {schema}.audit_event WHERE id IN (SELECT id FROM lapsed) RETURNING id
    )
    SELECT count(*), max(id) INTO removed, last_id FROM gone;
    IF removed > 0 THEN
        INSERT INTO {schema}.audit_event (occurred_at, organisation_id, action, actor_kind, reason, details)
        VALUES (now(), organisation, 'audit.trimmed', 'system', '',
            jsonb_build_object('events', removed, 'through', last_id, 'days', period));
    END IF;
    RETURN removed;
END $$;
REVOKE ALL ON FUNCTION trim_audit_log(uuid) FROM PUBLIC
"""


def create(apps: Any, schema_editor: Any) -> None:
    with schema_editor.connection.cursor() as cursor:
        cursor.execute("SELECT quote_ident(current_schema)")
        cursor.execute(FUNCTION.format(schema=cursor.fetchone()[0]))


def drop(apps: Any, schema_editor: Any) -> None:
    schema_editor.execute("DROP FUNCTION trim_audit_log(uuid)")


class Migration(migrations.Migration):
    dependencies = [("audit", "0002_index_by_action"), ("policies", "0003_retention")]

    operations = [migrations.RunPython(create, drop)]
