import uuid

import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
from django.db import migrations, models

import memory.models.metadata
import tenancy.models
import tenancy.scope
from tenancy.operations import ProtectOwnerTable


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0011_case_exports_and_incidents"),
    ]

    operations = [
        migrations.AddField(
            model_name="preservedcopy",
            name="metadata",
            field=models.JSONField(db_default=[], decoder=memory.models.metadata.FloatsAgain, default=list),
        ),
        migrations.CreateModel(
            name="Metadata",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("data", models.JSONField(decoder=memory.models.metadata.FloatsAgain, null=True)),
                ("agent_id", models.TextField(null=True)),
                ("app_id", models.TextField(null=True)),
                ("run_id", models.TextField(null=True)),
                ("expires_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "memory",
                    tenancy.models.OwnedForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="metadata",
                        to="memory.memory",
                    ),
                ),
                (
                    "proposal",
                    tenancy.models.OwnedForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="metadata",
                        to="memory.proposal",
                    ),
                ),
                (
                    "turn",
                    tenancy.models.OwnedForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="metadata",
                        to="memory.turn",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "base_manager_name": "stored",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("memory__isnull", False), ("proposal", None), ("turn", None)),
                            models.Q(("memory", None), ("proposal__isnull", False), ("turn", None)),
                            models.Q(("memory", None), ("proposal", None), ("turn__isnull", False)),
                            _connector="OR",
                        ),
                        name="metadata_is_on_one_thing",
                    )
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        ProtectOwnerTable("PreservedCopy"),
        ProtectOwnerTable("Metadata"),
    ]
