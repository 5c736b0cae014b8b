import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
import pgvector.django.halfvec
from django.db import migrations, models

import tenancy.models
import tenancy.scope
from tenancy.operations import ProtectOwnerTable


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("subject_id", models.UUIDField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("purged_at", models.DateTimeField(null=True)),
            ],
            options={
                "abstract": False,
                "base_manager_name": "stored",
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="IdempotentReply",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("key", models.BinaryField()),
                ("request", models.BinaryField()),
                ("reply", models.JSONField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
                "base_manager_name": "stored",
                "constraints": [models.UniqueConstraint(fields=("owner_id", "key"), name="one_reply_a_key")],
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("organisation_id", models.UUIDField()),
                ("principal_id", models.UUIDField()),
                ("kind", models.CharField(max_length=32)),
                ("subject_id", models.UUIDField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("run_after", models.DateTimeField(default=django.utils.timezone.now)),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("last_error", models.CharField(default="", max_length=100)),
                ("parked_at", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("parked_at", None)), fields=["run_after"], name="job_due"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("principal_id", "kind", "subject_id"), name="one_job_a_subject"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Memory",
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
                (
                    "categories",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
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
                ("stated_at", models.DateTimeField()),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("forgotten_at", models.DateTimeField(null=True)),
                ("embedding", pgvector.django.halfvec.HalfVectorField()),
                (
                    "terms",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
            ],
            options={
                "abstract": False,
                "base_manager_name": "stored",
                "default_manager_name": "objects",
                "indexes": [
                    models.Index(fields=["owner_id", "created_at", "id"], name="memory_by_age"),
                    models.Index(fields=["owner_id", "fingerprint"], name="memory_by_fingerprint"),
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
            ],
            options={
                "abstract": False,
                "base_manager_name": "stored",
                "default_manager_name": "objects",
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
            ],
            options={
                "abstract": False,
                "base_manager_name": "stored",
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="ForgottenPrint",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("fingerprint", models.BinaryField()),
                (
                    "tombstone",
                    tenancy.models.OwnedForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="prints",
                        to="memory.tombstone",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "base_manager_name": "stored",
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Trace",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("owner_id", models.UUIDField(default=tenancy.scope.current_owner, editable=False)),
                ("conversation_id", models.TextField(null=True)),
                ("turn_id", models.TextField(null=True)),
                ("scope", models.TextField(null=True)),
                ("token_budget", models.PositiveIntegerField()),
                ("tokens", models.PositiveIntegerField()),
                (
                    "served",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None),
                ),
                ("candidates", models.JSONField()),
                ("actor_kind", models.CharField(max_length=32)),
                ("actor_id", models.UUIDField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "abstract": False,
                "base_manager_name": "stored",
                "indexes": [models.Index(fields=["owner_id", "created_at", "id"], name="trace_by_age")],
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
            ],
            options={
                "abstract": False,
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
                "abstract": False,
                "base_manager_name": "stored",
            },
            managers=[
                ("objects", django.db.models.manager.Manager()),
                ("stored", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AddIndex(
            model_name="proposal",
            index=models.Index(fields=["owner_id", "fingerprint"], name="proposal_by_fingerprint"),
        ),
        migrations.AddIndex(
            model_name="evidence",
            index=models.Index(
                fields=["owner_id", "conversation_id", "created_at"], name="evidence_by_conversation"
            ),
        ),
        migrations.AddConstraint(
            model_name="evidence",
            constraint=models.CheckConstraint(
                condition=models.Q(("memory__isnull", True), ("proposal__isnull", True), _connector="XOR"),
                name="evidence_backs_one_thing",
            ),
        ),
        migrations.AddIndex(
            model_name="forgottenprint",
            index=models.Index(fields=["owner_id", "fingerprint"], name="forgotten_by_fingerprint"),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(
                fields=("owner_id", "memory", "number"), name="one_row_a_version"
            ),
        ),
        ProtectOwnerTable("Memory"),
        ProtectOwnerTable("Version"),
        ProtectOwnerTable("Proposal"),
        ProtectOwnerTable("Evidence"),
        ProtectOwnerTable("Tombstone"),
        ProtectOwnerTable("ForgottenPrint"),
        ProtectOwnerTable("Trace"),
        ProtectOwnerTable("Turn"),
        ProtectOwnerTable("IdempotentReply"),
    ]
