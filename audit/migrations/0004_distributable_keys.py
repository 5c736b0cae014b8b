from django.db import migrations

from tenancy.operations import WidenKey


class Migration(migrations.Migration):
    dependencies = [("audit", "0003_checkpoints")]

    operations = [WidenKey("Event", "organisation_id")]
