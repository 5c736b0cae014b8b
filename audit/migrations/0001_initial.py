import django.utils.timezone
from django.db import migrations, models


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
                ],
            },
        ),
    ]
