import django.contrib.postgres.fields
import django.utils.timezone
import pgvector.django.halfvec
import pgvector.django.sparsevec
from django.db import migrations, models

from tenancy.operations import ProtectOwnerTable


class Migration(migrations.Migration):
    dependencies = [
        ("memory", "0003_erasures_and_exports"),
    ]

    operations = [
        migrations.CreateModel(
            name="EmbedderChoice",
            fields=[
                ("id", models.AutoField(primary_key=True, serialize=False)),
                ("name", models.TextField()),
                (
                    "probe",
                    django.contrib.postgres.fields.ArrayField(base_field=models.FloatField(), size=None),
                ),
                ("gain", models.FloatField(default=1)),
                ("offset", models.FloatField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="memory",
            name="custom_embedding",
            field=pgvector.django.halfvec.HalfVectorField(null=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="embedded_by",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="last_used_on",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="lexicon",
            field=pgvector.django.sparsevec.SparseVectorField(null=True),
        ),
        migrations.AddField(
            model_name="memory",
            name="topics",
            field=pgvector.django.sparsevec.SparseVectorField(null=True),
        ),
        migrations.AddField(
            model_name="trace",
            name="degraded",
            field=models.CharField(default="", max_length=32),
        ),
        ProtectOwnerTable("Memory"),
        ProtectOwnerTable("Trace"),
        # A long vector must not push the columns that every search reads out of the row.
        migrations.RunSQL(
            "ALTER TABLE memory_memory SET (toast_tuple_target = 8160)", migrations.RunSQL.noop
        ),
    ]
