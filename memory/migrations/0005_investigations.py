import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
from django.db import migrations, models

import tenancy.scope
from tenancy.operations import ProtectOwnerTable


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0004_personas"),
        ("policies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="CaseExport",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("withdrawn", "Withdrawn"),
                            ("expired", "Expired"),
                        ],
                        default="queued",
                        max_length=16,
                    ),
                ),
                (
                    "custodians",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None),
                ),
                (
                    "copies_of",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), default=list, size=None
                    ),
                ),
                ("query", models.TextField(default="")),
                ("searched", models.BooleanField(default=False)),
                ("records", models.PositiveIntegerField(default=0)),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("sha256", models.CharField(default="", max_length=64)),
                ("actor_kind", models.CharField(max_length=32)),
                ("actor_id", models.UUIDField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="policies.case"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Incident",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("organisation_id", models.UUIDField()),
                ("name", models.CharField(max_length=200)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("quarantining", "Quarantining"),
                            ("quarantined", "Quarantined"),
                            ("restoring", "Restoring"),
                            ("restored", "Restored"),
                            ("purging", "Purging"),
                            ("purged", "Purged"),
                        ],
                        default="quarantining",
                        max_length=16,
                    ),
                ),
                ("key_id", models.UUIDField(null=True)),
                ("channel", models.TextField(null=True)),
                ("import_id", models.UUIDField(null=True)),
                ("conversation_id", models.TextField(null=True)),
                ("person_id", models.UUIDField(null=True)),
                ("since", models.DateTimeField(null=True)),
                ("until", models.DateTimeField(null=True)),
                ("selection_lost", models.BooleanField(default=False)),
                ("reached", models.UUIDField(null=True)),
                ("actor_kind", models.CharField(max_length=32)),
                ("actor_id", models.UUIDField(null=True)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["organisation_id", "created_at", "id"], name="incident_by_age")
                ],
            },
        ),
        migrations.CreateModel(
            name="Quarantine",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("incident_id", models.UUIDField()),
                ("memory_id", models.UUIDField()),
                ("fingerprint", models.BinaryField()),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("quarantined", "Quarantined"),
                            ("restored", "Restored"),
                            ("purged", "Purged"),
                        ],
                        default="quarantined",
                        max_length=16,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "base_manager_name": "stored",
                "indexes": [
                    models.Index(fields=["owner_id", "fingerprint"], name="quarantine_by_fingerprint"),
                    models.Index(
                        fields=["owner_id", "incident_id", "verdict"], name="quarantine_by_incident"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("owner_id", "memory_id", "incident_id"), name="one_row_a_suspect"
                    )
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="StandIn",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("memory_id", models.UUIDField()),
                ("suspect_id", models.UUIDField()),
                ("merged", models.BooleanField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "base_manager_name": "stored",
                "indexes": [models.Index(fields=["owner_id", "suspect_id"], name="stand_in_by_suspect")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("principal_id", models.UUIDField()),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("quarantined", "Quarantined"),
                            ("restored", "Restored"),
                            ("purged", "Purged"),
                        ],
                        default="quarantined",
                        max_length=16,
                    ),
                ),
                ("memories", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("dismissed_at", models.DateTimeField(null=True)),
                (
                    "incident",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="notices",
                        to="memory.incident",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("principal_id", "incident"), name="one_notice_an_incident"
                    )
                ],
            },
        ),
        ProtectOwnerTable("Quarantine"),
        ProtectOwnerTable("StandIn"),
    ]
