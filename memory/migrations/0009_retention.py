import uuid

import django.contrib.postgres.fields
import django.db.models.manager
import django.utils.timezone
from django.db import migrations, models

import tenancy.scope
from tenancy.operations import ProtectOwnerTable


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0008_counters"),
    ]

    operations = [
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
            ],
            options={
                "abstract": False,
                "base_manager_name": "stored",
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AddField(
            model_name="erasure",
            name="retention_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="erasure",
            name="retention_version",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddIndex(
            model_name="erasure",
            index=models.Index(fields=["organisation_id", "status"], name="erasure_by_status"),
        ),
        migrations.AddConstraint(
            model_name="preservedcopy",
            constraint=models.UniqueConstraint(
                fields=("owner_id", "memory_id", "number"), name="one_copy_a_version"
            ),
        ),
        ProtectOwnerTable("PreservedCopy"),
    ]
