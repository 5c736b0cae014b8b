from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memory", "0006_serving")]

    operations = [
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(
                condition=models.Q(("turn_id__isnull", False)),
                fields=["owner_id", "memory", "occurred_at"],
                name="evidence_of_turns",
            ),
        ),
    ]
