from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_curate_at"),
    ]

    operations = [
        migrations.AddField(
            model_name="principal",
            name="erasing",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
