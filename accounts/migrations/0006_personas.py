from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_retention"),
    ]

    operations = [
        migrations.AddField(
            model_name="credential",
            name="for_persona",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
