from django.db import migrations, models

# Reading these takes pg_read_all_stats, which would also show the serving role every session's statements.
# A standby is known while it streams or has a slot. A base backup and a WAL archiver replay nothing.
FUNCTION = """
CREATE OR REPLACE FUNCTION standby_positions() RETURNS SETOF pg_lsn
LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT coalesce(slot.confirmed_flush_lsn, sender.replay_lsn)
    FROM pg_stat_replication AS sender FULL JOIN pg_replication_slots AS slot ON slot.active_pid = sender.pid
    WHERE coalesce(slot.database, current_database()) = current_database()
        AND sender.state IS DISTINCT FROM 'backup'
        AND NOT (sender.write_lsn IS NOT NULL AND sender.replay_lsn IS NULL AND slot.database IS NULL)
$$;
REVOKE ALL ON FUNCTION standby_positions() FROM PUBLIC
"""


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0016_distributable_keys"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="job",
            name="job_due",
        ),
        migrations.RemoveField(
            model_name="job",
            name="sent_at",
        ),
        migrations.AddField(
            model_name="erasure",
            name="lagging_standbys",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="erasure",
            name="wal_position",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddIndex(
            model_name="erasure",
            index=models.Index(
                condition=models.Q(("lagging_standbys__gt", 0)),
                fields=["created_at"],
                name="erasure_on_its_way",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("parked_at", None)),
                fields=["kind", "organisation_id", "run_after"],
                name="job_by_lane",
            ),
        ),
        migrations.RunSQL([FUNCTION], "DROP FUNCTION standby_positions()"),
    ]
