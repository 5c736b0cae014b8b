import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
from django.db import migrations, models

import tenancy.models
import tenancy.scope
from tenancy.operations import ProtectOwnerTable


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Conflict",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("contradiction", "Contradiction"),
                            ("duplicate", "Duplicate"),
                            ("forget", "Forget"),
                        ],
                        max_length=16,
                    ),
                ),
                ("scope", models.TextField(null=True)),
                (
                    "members",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("resolved_at", models.DateTimeField(null=True)),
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
        migrations.AddField(
            model_name="memory",
            name="curated_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="merged_into",
            field=tenancy.models.OwnedForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="copies",
                to="memory.memory",
            ),
        ),
        migrations.AddField(
            model_name="memory",
            name="superseded_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="superseded_by",
            field=models.UUIDField(null=True),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("superseded_by__isnull", False)),
                fields=["owner_id", "superseded_by"],
                name="memory_by_successor",
            ),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(fields=["owner_id", "fingerprint"], name="version_by_fingerprint"),
        ),
        migrations.AddIndex(
            model_name="conflict",
            index=models.Index(fields=["owner_id", "created_at", "id"], name="conflict_by_age"),
        ),
        ProtectOwnerTable("Memory"),
        ProtectOwnerTable("Conflict"),
    ]
