import uuid

import django.db.models.manager
import django.utils.timezone
from django.db import migrations, models

import tenancy.scope
from tenancy.operations import ProtectOwnerTable


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0002_conflicts_and_chains"),
    ]

    operations = [
        migrations.CreateModel(
            name="Export",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="queued",
                        max_length=16,
                    ),
                ),
                ("path", models.TextField(default="")),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
                "base_manager_name": "stored",
                "default_manager_name": "objects",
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
            ],
            options={
                "indexes": [
                    models.Index(fields=["principal_id", "created_at"], name="erasure_by_principal"),
                    models.Index(fields=["organisation_id", "created_at", "id"], name="erasure_by_age"),
                ],
            },
        ),
        ProtectOwnerTable("Export"),
    ]
