import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
from django.db import migrations, models

import memory.models.webhooks
import tenancy.scope
from tenancy.operations import ProtectOwnerTable, WidenKey


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0005_investigations"),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("organisation_id", models.UUIDField()),
                ("principal_id", models.UUIDField()),
                ("kind", models.CharField(max_length=32)),
                ("subject_id", models.UUIDField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("run_after", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("last_error", models.CharField(default="", max_length=100)),
                ("parked_at", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("parked_at", None)),
                        fields=["kind", "organisation_id", "run_after"],
                        name="job_by_lane",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("principal_id", "kind", "subject_id"), name="one_job_a_subject"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Trace",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("conversation_id", models.TextField(null=True)),
                ("turn_id", models.TextField(null=True)),
                ("scope", models.TextField(null=True)),
                ("token_budget", models.PositiveIntegerField()),
                ("tokens", models.PositiveIntegerField()),
                (
                    "served",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None),
                ),
                (
                    "candidates",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None),
                ),
                (
                    "scores",
                    django.contrib.postgres.fields.ArrayField(base_field=models.FloatField(), size=None),
                ),
                (
                    "outcomes",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                ("actor_kind", models.CharField(max_length=32)),
                ("actor_id", models.UUIDField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("degraded", models.CharField(default="", max_length=32)),
            ],
            options={
                "base_manager_name": "stored",
                "indexes": [models.Index(fields=["owner_id", "created_at", "id"], name="trace_by_age")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="IdempotentReply",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("key", models.BinaryField()),
                ("request", models.BinaryField()),
                ("reply", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "base_manager_name": "stored",
                "constraints": [models.UniqueConstraint(fields=("owner_id", "key"), name="one_reply_a_key")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="EmbedderChoice",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("name", models.TextField()),
                (
                    "probe",
                    django.contrib.postgres.fields.ArrayField(base_field=models.FloatField(), size=None),
                ),
                ("gain", models.FloatField(default=1)),
                ("offset", models.FloatField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Counter",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("organisation_id", models.UUIDField()),
                ("day", models.DateField()),
                ("metric", models.CharField(max_length=32)),
                ("label", models.CharField(max_length=64)),
                ("value", models.BigIntegerField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("organisation_id", "day", "metric", "label"), name="one_counter"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="CounterMark",
            fields=[
                ("organisation_id", models.UUIDField(primary_key=True, serialize=False)),
                ("last_event_id", models.BigIntegerField(default=0)),
                ("closed_before", models.DateField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("organisation_id", models.UUIDField(db_index=True)),
                ("url", models.CharField(max_length=2000)),
                ("secret", models.CharField(default=memory.models.webhooks.new_secret, max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("removed_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.UUIDField(editable=False, primary_key=True, serialize=False)),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("memory.deleted", "Memory deleted"),
                            ("conversation.deleted", "Conversation deleted"),
                            ("person.erased", "Person erased"),
                            ("webhook.test", "Test"),
                        ],
                        max_length=32,
                    ),
                ),
                ("principal_id", models.UUIDField(db_index=True, null=True)),
                ("subject_id", models.UUIDField()),
                ("data", models.JSONField(default=dict)),
                (
                    "status",
                    models.CharField(
                        choices=[("pending", "Pending"), ("delivered", "Delivered"), ("failed", "Failed")],
                        default="pending",
                        max_length=16,
                    ),
                ),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("last_error", models.CharField(default="", max_length=32)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("send_after", models.DateTimeField(default=django.utils.timezone.now)),
                ("delivered_at", models.DateTimeField(null=True)),
                (
                    "webhook",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="deliveries",
                        to="memory.webhook",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["webhook", "created_at", "id"], name="delivery_by_age"),
                    models.Index(
                        condition=models.Q(("status", "pending")), fields=["send_after"], name="delivery_due"
                    ),
                ],
            },
        ),
        WidenKey("Job", "principal_id"),
        ProtectOwnerTable("Trace"),
        ProtectOwnerTable("IdempotentReply"),
    ]
