import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
from django.db import migrations, models

import memory.models.metadata
import tenancy.models
import tenancy.scope
from tenancy.operations import ProtectOwnerTable, WidenKey

# Reading these takes pg_read_all_stats, which would also show the serving role every session's statements.
# A standby is known while it streams or has a slot. A base backup and a WAL archiver replay nothing.
STANDBY_POSITIONS = """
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
        ("memory", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("subject_id", models.UUIDField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("purged_at", models.DateTimeField(null=True)),
            ],
            options={
                "base_manager_name": "stored",
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="ForgottenPrint",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("fingerprint", models.BinaryField()),
                (
                    "tombstone",
                    tenancy.models.OwnedForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="prints",
                        to="memory.tombstone",
                    ),
                ),
            ],
            options={
                "base_manager_name": "stored",
                "indexes": [
                    models.Index(fields=["owner_id", "fingerprint"], name="forgotten_by_fingerprint")
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Erasure",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("organisation_id", models.UUIDField()),
                ("principal_id", models.UUIDField()),
                (
                    "status",
                    models.CharField(
                        choices=[("running", "Running"), ("done", "Done"), ("retained", "Retained")],
                        default="running",
                        max_length=16,
                    ),
                ),
                ("actor_kind", models.CharField(max_length=32)),
                ("actor_id", models.UUIDField(null=True)),
                ("reader", models.BinaryField(null=True)),
                ("account_id", models.UUIDField(null=True)),
                ("totals", models.JSONField(null=True)),
                ("counts", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                ("backups_until", models.DateTimeField()),
                ("retention_at", models.DateTimeField(null=True)),
                ("retention_version", models.PositiveIntegerField(db_default=0, default=0)),
                ("lagging_standbys", models.PositiveIntegerField(db_default=0, default=0)),
                ("wal_position", models.BigIntegerField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["principal_id", "created_at"], name="erasure_by_principal"),
                    models.Index(fields=["organisation_id", "created_at", "id"], name="erasure_by_age"),
                    models.Index(fields=["organisation_id", "status"], name="erasure_by_status"),
                    models.Index(
                        condition=models.Q(("lagging_standbys__gt", 0)),
                        fields=["created_at"],
                        name="erasure_on_its_way",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="PreservedCopy",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("memory_id", models.UUIDField()),
                ("number", models.PositiveIntegerField()),
                ("text", models.TextField()),
                (
                    "quotes",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                ("scope", models.TextField(null=True)),
                ("written_at", models.DateTimeField()),
                ("preserved_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "categories",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                ("type", models.CharField(max_length=16)),
                ("created_at", models.DateTimeField()),
                ("last_used_on", models.DateField(null=True)),
                (
                    "groups",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None),
                ),
                ("deactivated_at", models.DateTimeField(null=True)),
                (
                    "metadata",
                    models.JSONField(db_default=[], decoder=memory.models.metadata.FloatsAgain, default=list),
                ),
                ("user_id", models.TextField(null=True)),
            ],
            options={
                "base_manager_name": "stored",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("owner_id", "memory_id", "number"), name="one_copy_a_version"
                    )
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        ProtectOwnerTable("Tombstone"),
        ProtectOwnerTable("ForgottenPrint"),
        WidenKey("Erasure", "principal_id"),
        ProtectOwnerTable("PreservedCopy"),
        migrations.RunSQL([STANDBY_POSITIONS], "DROP FUNCTION standby_positions()"),
    ]
