import uuid

import django.db.models.manager
from django.db import migrations, models

import tenancy.scope
from tenancy.operations import ProtectOwnerTable


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0005_webhooks"),
    ]

    operations = [
        migrations.AddField(
            model_name="turn",
            name="failure",
            field=models.CharField(default="", max_length=32),
        ),
        migrations.CreateModel(
            name="Wording",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("subject_id", models.UUIDField()),
                ("words", models.PositiveIntegerField()),
                ("sieve", models.PositiveIntegerField()),
                ("fingerprint", models.BinaryField()),
            ],
            options={
                "abstract": False,
                "base_manager_name": "stored",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("owner_id", "subject_id", "fingerprint"), name="one_row_a_wording"
                    )
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        ProtectOwnerTable("Turn"),
        ProtectOwnerTable("Wording"),
    ]
