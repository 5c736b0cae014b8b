from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0012_metadata"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="progress",
            field=models.PositiveSmallIntegerField(default=0),
        ),
    ]
