from django.db import migrations, models

from tenancy.operations import ProtectOwnerTable


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0006_wordings_and_turn_failures"),
    ]

    operations = [
        migrations.AddField(
            model_name="memory",
            name="attribute",
            field=models.CharField(db_default="", default="", max_length=16),
        ),
        migrations.AddIndex(
            model_name="memory",
            index=models.Index(
                condition=models.Q(("attribute", ""), _negated=True),
                fields=["owner_id", "attribute"],
                name="memory_by_attribute",
            ),
        ),
        ProtectOwnerTable("Memory"),
    ]
