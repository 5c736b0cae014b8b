import uuid
from datetime import UTC, date, datetime

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from guardian.models import GroupObjectPermissionBase

from accounts.models import Group, Organisation
from tenancy.ids import public_id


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


class Case(models.Model):
    """A legal matter. Its members may read what its custodians wrote within its dates."""

    PREFIX = "case"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(Organisation, on_delete=models.PROTECT, related_name="+")
    name = models.CharField(max_length=200)
    # Principals' ids and not user ids, so that an erasure leaves no name here.
    custodians = ArrayField(models.UUIDField())
    # Days in UTC, both included.
    starts_on = models.DateField(null=True)
    ends_on = models.DateField(null=True)
    hold = models.BooleanField(default=False)
    # The end of the grace period, once a hold has been released.
    grace_until = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        permissions = (("review_case", "Can read the custodians' memories"),)

    def __str__(self) -> str:
        return self.public_id

    @property
    def public_id(self) -> str:
        return public_id(self.PREFIX, self.id)

    @property
    def preserves(self) -> bool:
        return self.hold or (self.grace_until is not None and self.grace_until > timezone.now())

    def covers(self, moment: datetime) -> bool:
        return (self.starts_on or date.min) <= moment.astimezone(UTC).date() <= (self.ends_on or date.max)


class CaseGrant(GroupObjectPermissionBase):
    """django-guardian's grant on a case. The group stands for one account or one admin key."""

    content_object = models.ForeignKey(Case, on_delete=models.CASCADE, related_name="grants")
