from django.db import migrations

from tenancy.operations import WidenKey


class Migration(migrations.Migration):
    dependencies = [("accounts", "0007_connections")]

    operations = [WidenKey("Membership", "principal_id")]
