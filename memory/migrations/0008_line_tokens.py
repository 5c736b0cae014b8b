from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memory", "0007_evidence_of_turns")]

    operations = [
        migrations.AddField(model_name="memory", name="line_tokens", field=models.IntegerField(null=True)),
    ]
