import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.utils.timezone
from django.db import migrations, models

from tenancy.operations import WidenKey


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("occurred_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("organisation_id", models.UUIDField()),
                ("principal_id", models.UUIDField(null=True)),
                ("action", models.CharField(max_length=64)),
                ("actor_kind", models.CharField(max_length=32)),
                ("actor_id", models.UUIDField(null=True)),
                ("subject_id", models.UUIDField(null=True)),
                ("reason", models.CharField(default="", max_length=64)),
                ("details", models.JSONField(default=dict)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["organisation_id", "id"], name="audit_by_organisation"),
                    models.Index(fields=["principal_id", "id"], name="audit_by_principal"),
                    models.Index(fields=["subject_id"], name="audit_by_subject"),
                    models.Index(fields=["organisation_id", "action", "occurred_at"], name="audit_by_action"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "organisation_id",
                        "number",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("organisation_id", models.UUIDField()),
                ("number", models.BigIntegerField()),
                ("statement", models.JSONField()),
                ("after", models.BigIntegerField()),
                ("through", models.BigIntegerField()),
                ("leaves", models.BinaryField()),
                ("earliest", models.BigIntegerField()),
                ("latest", models.BigIntegerField()),
                (
                    "terms",
                    django.contrib.postgres.fields.ArrayField(base_field=models.IntegerField(), size=None),
                ),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(fields=["terms"], name="checkpoint_by_term"),
                    models.Index(fields=["organisation_id", "through"], name="checkpoint_by_event"),
                    models.Index(fields=["organisation_id", "earliest"], name="checkpoint_by_start"),
                    models.Index(fields=["organisation_id", "latest"], name="checkpoint_by_end"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Verification",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("organisation_id", models.UUIDField(db_index=True)),
                (
                    "status",
                    models.CharField(
                        choices=[("running", "Running"), ("done", "Done"), ("failed", "Failed")],
                        default="running",
                        max_length=16,
                    ),
                ),
                (
                    "keys",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=64), default=list, size=None
                    ),
                ),
                ("checkpoint", models.JSONField(null=True)),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("report", models.JSONField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        WidenKey("Event", "organisation_id"),
    ]
