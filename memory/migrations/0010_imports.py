import uuid

import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
from django.db import migrations, models

import tenancy.models
import tenancy.scope
from tenancy.operations import ProtectOwnerTable


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0009_retention"),
    ]

    operations = [
        migrations.CreateModel(
            name="Import",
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
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=16,
                    ),
                ),
                ("code", models.CharField(default="", max_length=32)),
                ("detail", models.TextField(default="")),
                ("format", models.CharField(default="", max_length=64)),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("tokens_received", models.PositiveBigIntegerField(default=0)),
                ("items", models.PositiveIntegerField(null=True)),
                ("items_done", models.PositiveIntegerField(default=0)),
                ("conversations", models.PositiveIntegerField(default=0)),
                ("user_messages", models.PositiveIntegerField(default=0)),
                ("notes", models.PositiveIntegerField(default=0)),
                ("tokens_counted", models.PositiveBigIntegerField(default=0)),
                ("tokens_kept", models.PositiveBigIntegerField(default=0)),
                ("dropped", models.JSONField(default=dict)),
                ("skipped", models.JSONField(default=list)),
                ("skipped_count", models.PositiveIntegerField(default=0)),
                ("results", models.JSONField(default=dict)),
                ("refused", models.JSONField(default=dict)),
                ("actor_kind", models.CharField(max_length=32)),
                ("actor_id", models.UUIDField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                ("undo_asked_at", models.DateTimeField(null=True)),
                ("undone_at", models.DateTimeField(null=True)),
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
        migrations.CreateModel(
            name="ImportedPrint",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("fingerprint", models.BinaryField()),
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
            model_name="evidence",
            name="import_id",
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name="export",
            name="format",
            field=models.CharField(
                choices=[("json", "JSON"), ("csv", "CSV"), ("markdown", "Markdown")],
                default="json",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="proposal",
            name="past",
            field=models.JSONField(null=True),
        ),
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(
                condition=models.Q(("import_id__isnull", False)),
                fields=["owner_id", "import_id"],
                name="evidence_by_import",
            ),
        ),
        migrations.AddField(
            model_name="importedprint",
            name="brought_by",
            field=tenancy.models.OwnedForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="prints",
                to="memory.import",
            ),
        ),
        migrations.AddConstraint(
            model_name="importedprint",
            constraint=models.UniqueConstraint(fields=("owner_id", "fingerprint"), name="one_row_an_item"),
        ),
        ProtectOwnerTable("Import"),
        ProtectOwnerTable("ImportedPrint"),
        ProtectOwnerTable("Evidence"),
        ProtectOwnerTable("Proposal"),
        ProtectOwnerTable("Export"),
    ]
