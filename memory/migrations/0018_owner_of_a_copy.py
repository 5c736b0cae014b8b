from django.db import migrations, models

from tenancy.operations import ProtectOwnerTable


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0017_lanes_and_standbys"),
    ]

    operations = [
        migrations.AddField(model_name="preservedcopy", name="user_id", field=models.TextField(null=True)),
        ProtectOwnerTable("PreservedCopy"),
    ]
