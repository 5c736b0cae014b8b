from django.db import migrations

from tenancy.operations import WidenKey


class Migration(migrations.Migration):
    dependencies = [("memory", "0015_standing_memories")]

    operations = [WidenKey("Job", "principal_id"), WidenKey("Erasure", "principal_id")]
