import uuid

from django.db import models
from django.utils import timezone

from accounts.models import Group, Organisation


class PolicyVersion(models.Model):
    """One change to an organisation's or a group's rules. Each write names the version that judged it."""

    APPEND_ONLY = True

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(Organisation, on_delete=models.PROTECT, related_name="+", db_index=False)
    version = models.PositiveIntegerField()
    # Null for the organisation's own rules. Not a foreign key, since history outlives a group.
    group_id = models.UUIDField(null=True)
    rules = models.JSONField()
    actor_kind = models.CharField(max_length=32, default="")
    actor_id = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["organisation", "version"], name="one_policy_a_version"),
        )

    def __str__(self) -> str:
        return f"version {self.version}"


class RulesInForce(models.Model):
    """The latest version of each set of rules, so that a request needn't search the history."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(Organisation, on_delete=models.PROTECT, related_name="+", db_index=False)
    group = models.ForeignKey(Group, on_delete=models.PROTECT, null=True, related_name="+")
    rules = models.JSONField()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["organisation", "group"], name="one_set_in_force", nulls_distinct=False
            ),
        )


class RetentionVersion(models.Model):
    """An organisation's whole retention schedule after one change. The latest is in force."""

    APPEND_ONLY = True

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(Organisation, on_delete=models.PROTECT, related_name="+", db_index=False)
    version = models.PositiveIntegerField()
    rules = models.JSONField()
    # Null leaves the server's period for traces, and keeps audit events for good.
    trace_days = models.PositiveIntegerField(null=True)
    audit_days = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["organisation", "version"], name="one_schedule_a_version"),
        )


class RetentionGroup(models.Model):
    """A group that the schedule in force names. The row keeps it from being deleted."""

    group = models.OneToOneField(Group, on_delete=models.PROTECT, primary_key=True, related_name="+")
