from django.db import migrations, models

from tenancy.operations import ProtectOwnerTable


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_groups_and_entrance"),
    ]

    operations = [
        migrations.AddField(
            model_name="principal",
            name="retention_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="principal",
            name="retention_version",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="profile",
            name="admin_pauses",
            field=models.JSONField(db_default=[], default=list),
        ),
        migrations.AddIndex(
            model_name="principal",
            index=models.Index(fields=["organisation", "id"], name="principal_by_organisation"),
        ),
        migrations.AddIndex(
            model_name="principal",
            index=models.Index(fields=["organisation", "retention_at"], name="principal_retention_due"),
        ),
        migrations.AddIndex(
            model_name="principal",
            index=models.Index(fields=["organisation", "retention_version"], name="principal_retention_seen"),
        ),
        ProtectOwnerTable("Profile"),
    ]
