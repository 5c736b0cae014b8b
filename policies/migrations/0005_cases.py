import uuid

import django.contrib.postgres.fields
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("policies", "0004_trim_audit_log"),
    ]

    operations = [
        migrations.CreateModel(
            name="Case",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "custodians",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None),
                ),
                ("starts_on", models.DateField(null=True)),
                ("ends_on", models.DateField(null=True)),
                ("hold", models.BooleanField(default=False)),
                ("grace_until", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "organisation",
                    models.ForeignKey(on_delete=models.PROTECT, related_name="+", to="accounts.organisation"),
                ),
            ],
            options={
                "permissions": (("review_case", "Can read the custodians' memories"),),
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="CaseGrant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "content_object",
                    models.ForeignKey(on_delete=models.CASCADE, related_name="grants", to="policies.case"),
                ),
                ("group", models.ForeignKey(on_delete=models.CASCADE, to="auth.group")),
                ("permission", models.ForeignKey(on_delete=models.CASCADE, to="auth.permission")),
            ],
            options={"abstract": False, "unique_together": {("group", "permission", "content_object")}},
        ),
    ]
