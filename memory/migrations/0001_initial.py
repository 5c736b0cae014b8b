import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
import pgvector.django.halfvec
import pgvector.django.sparsevec
from django.db import migrations, models

import memory.models.metadata
import tenancy.models
import tenancy.scope
from tenancy.operations import ProtectOwnerTable


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Memory",
            fields=[
                # Recall reads these of every row. PostgreSQL steps over all the columns before the last
                # that it needs, so they come first, and the long vectors last among them.
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("stated_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField(null=True)),
                ("forgotten_at", models.DateTimeField(null=True)),
                ("embedded_by", models.IntegerField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("superseded", "Superseded"),
                            ("expired", "Expired"),
                            ("quarantined", "Quarantined"),
                        ],
                        default="active",
                        max_length=16,
                    ),
                ),
                ("scope", models.TextField(null=True)),
                (
                    "categories",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                (
                    "terms",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                ("lexicon", pgvector.django.sparsevec.SparseVectorField(null=True)),
                ("topics", pgvector.django.sparsevec.SparseVectorField(null=True)),
                ("embedding", pgvector.django.halfvec.HalfVectorField()),
                ("custom_embedding", pgvector.django.halfvec.HalfVectorField(null=True)),
                # It reads the rest only for its shortlist.
                ("text", models.TextField()),
                ("fingerprint", models.BinaryField()),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("preference", "Preference"),
                            ("fact", "Fact"),
                            ("instruction", "Instruction"),
                            ("project", "Project"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "category",
                    models.CharField(
                        choices=[
                            ("health", "Health"),
                            ("finance", "Money"),
                            ("religion", "Religion"),
                            ("politics", "Politics"),
                            ("sexuality", "Sexuality"),
                            ("ethnicity", "Ethnicity"),
                            ("union", "Trade unions"),
                            ("biometric", "Biometrics"),
                            ("legal", "Legal matters"),
                            ("identity", "About you"),
                            ("work", "Work"),
                            ("education", "Education"),
                            ("relationships", "Family and friends"),
                            ("home", "Home"),
                            ("food", "Food"),
                            ("travel", "Travel"),
                            ("interests", "Interests"),
                            ("technology", "Technology"),
                            ("communication", "Communication"),
                            ("other", "Other"),
                        ],
                        max_length=16,
                    ),
                ),
                ("pinned", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("user_explicit", "User Explicit"),
                            ("extracted", "Extracted"),
                            ("model_proposed", "Model Proposed"),
                            ("imported", "Imported"),
                        ],
                        max_length=16,
                    ),
                ),
                ("confidence", models.FloatField()),
                ("vouched", models.BooleanField()),
                ("verified", models.BooleanField()),
                ("channel", models.TextField()),
                ("version", models.PositiveIntegerField(default=1)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("curated_at", models.DateTimeField(null=True)),
                (
                    "merged_into",
                    tenancy.models.OwnedForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="copies",
                        to="memory.memory",
                    ),
                ),
                ("superseded_at", models.DateTimeField(null=True)),
                ("superseded_by", models.UUIDField(null=True)),
                ("last_used_on", models.DateField(null=True)),
                ("attribute", models.CharField(db_default="", default="", max_length=16)),
                (
                    "part_of",
                    tenancy.models.OwnedForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="parts",
                        to="memory.memory",
                    ),
                ),
            ],
            options={
                "base_manager_name": "stored",
                "default_manager_name": "objects",
                "indexes": [
                    models.Index(fields=["owner_id", "created_at", "id"], name="memory_by_age"),
                    models.Index(fields=["owner_id", "fingerprint"], name="memory_by_fingerprint"),
                    models.Index(
                        condition=models.Q(("superseded_by__isnull", False)),
                        fields=["owner_id", "superseded_by"],
                        name="memory_by_successor",
                    ),
                    models.Index(
                        condition=models.Q(("attribute", ""), _negated=True),
                        fields=["owner_id", "attribute"],
                        name="memory_by_attribute",
                    ),
                    models.Index(
                        condition=models.Q(("pinned", True), ("type", "instruction"), _connector="OR"),
                        fields=["owner_id"],
                        name="memory_standing",
                    ),
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("text", models.TextField()),
                ("fingerprint", models.BinaryField()),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("preference", "Preference"),
                            ("fact", "Fact"),
                            ("instruction", "Instruction"),
                            ("project", "Project"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "category",
                    models.CharField(
                        choices=[
                            ("health", "Health"),
                            ("finance", "Money"),
                            ("religion", "Religion"),
                            ("politics", "Politics"),
                            ("sexuality", "Sexuality"),
                            ("ethnicity", "Ethnicity"),
                            ("union", "Trade unions"),
                            ("biometric", "Biometrics"),
                            ("legal", "Legal matters"),
                            ("identity", "About you"),
                            ("work", "Work"),
                            ("education", "Education"),
                            ("relationships", "Family and friends"),
                            ("home", "Home"),
                            ("food", "Food"),
                            ("travel", "Travel"),
                            ("interests", "Interests"),
                            ("technology", "Technology"),
                            ("communication", "Communication"),
                            ("other", "Other"),
                        ],
                        max_length=16,
                    ),
                ),
                ("scope", models.TextField(null=True)),
                ("pinned", models.BooleanField(default=False)),
                ("expires_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("number", models.PositiveIntegerField()),
                ("actor_kind", models.CharField(max_length=32)),
                ("actor_id", models.UUIDField(null=True)),
                (
                    "memory",
                    tenancy.models.OwnedForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="versions",
                        to="memory.memory",
                    ),
                ),
            ],
            options={
                "base_manager_name": "stored",
                "indexes": [models.Index(fields=["owner_id", "fingerprint"], name="version_by_fingerprint")],
                "constraints": [
                    models.UniqueConstraint(fields=("owner_id", "memory", "number"), name="one_row_a_version")
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Wording",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("subject_id", models.UUIDField()),
                ("words", models.PositiveIntegerField()),
                ("sieve", models.PositiveIntegerField()),
                ("fingerprint", models.BinaryField()),
            ],
            options={
                "base_manager_name": "stored",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("owner_id", "subject_id", "fingerprint"), name="one_row_a_wording"
                    )
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("text", models.TextField()),
                ("fingerprint", models.BinaryField()),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("preference", "Preference"),
                            ("fact", "Fact"),
                            ("instruction", "Instruction"),
                            ("project", "Project"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "category",
                    models.CharField(
                        choices=[
                            ("health", "Health"),
                            ("finance", "Money"),
                            ("religion", "Religion"),
                            ("politics", "Politics"),
                            ("sexuality", "Sexuality"),
                            ("ethnicity", "Ethnicity"),
                            ("union", "Trade unions"),
                            ("biometric", "Biometrics"),
                            ("legal", "Legal matters"),
                            ("identity", "About you"),
                            ("work", "Work"),
                            ("education", "Education"),
                            ("relationships", "Family and friends"),
                            ("home", "Home"),
                            ("food", "Food"),
                            ("travel", "Travel"),
                            ("interests", "Interests"),
                            ("technology", "Technology"),
                            ("communication", "Communication"),
                            ("other", "Other"),
                        ],
                        max_length=16,
                    ),
                ),
                ("scope", models.TextField(null=True)),
                ("pinned", models.BooleanField(default=False)),
                ("expires_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("reason", models.CharField(max_length=32)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("user_explicit", "User Explicit"),
                            ("extracted", "Extracted"),
                            ("model_proposed", "Model Proposed"),
                            ("imported", "Imported"),
                        ],
                        max_length=16,
                    ),
                ),
                ("confidence", models.FloatField()),
                ("channel", models.TextField()),
                ("stated_at", models.DateTimeField()),
                (
                    "edits",
                    tenancy.models.OwnedForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="proposed_edits",
                        to="memory.memory",
                    ),
                ),
                ("past", models.JSONField(null=True)),
            ],
            options={
                "base_manager_name": "stored",
                "default_manager_name": "objects",
                "indexes": [models.Index(fields=["owner_id", "fingerprint"], name="proposal_by_fingerprint")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Evidence",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("quote", models.TextField(default="")),
                ("fingerprint", models.BinaryField()),
                ("turn_id", models.TextField(null=True)),
                ("conversation_id", models.TextField(null=True)),
                ("channel", models.TextField()),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("user_explicit", "User Explicit"),
                            ("extracted", "Extracted"),
                            ("model_proposed", "Model Proposed"),
                            ("imported", "Imported"),
                        ],
                        max_length=16,
                    ),
                ),
                ("occurred_at", models.DateTimeField()),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("stored", "Stored"),
                            ("held", "Held"),
                            ("merged", "Merged"),
                            ("confirmed", "Confirmed"),
                            ("edited", "Edited"),
                        ],
                        max_length=16,
                    ),
                ),
                ("reason", models.CharField(default="", max_length=32)),
                ("checks", models.JSONField(default=dict)),
                ("policy_version", models.PositiveIntegerField()),
                ("extractor", models.CharField(default="", max_length=64)),
                ("actor_kind", models.CharField(max_length=32)),
                ("actor_id", models.UUIDField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "memory",
                    tenancy.models.OwnedForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="evidence",
                        to="memory.memory",
                    ),
                ),
                (
                    "proposal",
                    tenancy.models.OwnedForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="evidence",
                        to="memory.proposal",
                    ),
                ),
                ("import_id", models.UUIDField(null=True)),
            ],
            options={
                "base_manager_name": "stored",
                "indexes": [
                    models.Index(
                        fields=["owner_id", "conversation_id", "created_at"], name="evidence_by_conversation"
                    ),
                    models.Index(
                        condition=models.Q(("import_id__isnull", False)),
                        fields=["owner_id", "import_id"],
                        name="evidence_by_import",
                    ),
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("memory__isnull", True), ("proposal__isnull", True), _connector="XOR"
                        ),
                        name="evidence_backs_one_thing",
                    )
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Conflict",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("contradiction", "Contradiction"),
                            ("duplicate", "Duplicate"),
                            ("forget", "Forget"),
                        ],
                        max_length=16,
                    ),
                ),
                ("scope", models.TextField(null=True)),
                (
                    "members",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("resolved_at", models.DateTimeField(null=True)),
            ],
            options={
                "base_manager_name": "stored",
                "default_manager_name": "objects",
                "indexes": [models.Index(fields=["owner_id", "created_at", "id"], name="conflict_by_age")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("turn_id", models.TextField()),
                ("conversation_id", models.TextField()),
                ("channel", models.TextField()),
                ("scope", models.TextField(null=True)),
                ("occurred_at", models.DateTimeField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("done", "Done"),
                            ("skipped", "Skipped"),
                            ("failed", "Failed"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "user_messages",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), null=True, size=None
                    ),
                ),
                ("tokens_received", models.PositiveIntegerField()),
                ("tokens_counted", models.PositiveIntegerField()),
                (
                    "accepted",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), default=list, size=None
                    ),
                ),
                (
                    "pending",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), default=list, size=None
                    ),
                ),
                (
                    "rejected",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("actor_kind", models.CharField(max_length=32)),
                ("actor_id", models.UUIDField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("failure", models.CharField(default="", max_length=32)),
            ],
            options={
                "base_manager_name": "stored",
                "indexes": [
                    models.Index(fields=["owner_id", "conversation_id"], name="turn_by_conversation"),
                    models.Index(
                        condition=models.Q(("user_messages__isnull", False)),
                        fields=["owner_id", "created_at"],
                        name="turn_with_text",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("owner_id", "turn_id"), name="one_turn_an_id")
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Metadata",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("data", models.JSONField(decoder=memory.models.metadata.FloatsAgain, null=True)),
                ("agent_id", models.TextField(null=True)),
                ("app_id", models.TextField(null=True)),
                ("run_id", models.TextField(null=True)),
                ("expires_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "memory",
                    tenancy.models.OwnedForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="metadata",
                        to="memory.memory",
                    ),
                ),
                (
                    "proposal",
                    tenancy.models.OwnedForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="metadata",
                        to="memory.proposal",
                    ),
                ),
                (
                    "turn",
                    tenancy.models.OwnedForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="metadata",
                        to="memory.turn",
                    ),
                ),
            ],
            options={
                "base_manager_name": "stored",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("memory__isnull", False), ("proposal", None), ("turn", None)),
                            models.Q(("memory", None), ("proposal__isnull", False), ("turn", None)),
                            models.Q(("memory", None), ("proposal", None), ("turn__isnull", False)),
                            _connector="OR",
                        ),
                        name="metadata_is_on_one_thing",
                    )
                ],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        ProtectOwnerTable("Memory"),
        ProtectOwnerTable("Version"),
        ProtectOwnerTable("Wording"),
        ProtectOwnerTable("Proposal"),
        ProtectOwnerTable("Evidence"),
        ProtectOwnerTable("Conflict"),
        ProtectOwnerTable("Turn"),
        ProtectOwnerTable("Metadata"),
        # A long vector must not push the columns that every search reads out of the row.
        migrations.RunSQL(
            "ALTER TABLE memory_memory SET (toast_tuple_target = 8160)", migrations.RunSQL.noop
        ),
    ]
