import uuid

from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from accounts.models.organisations import Organisation
from accounts.models.principals import Principal
from tenancy.ids import public_id


class Group(models.Model):
    """People to whom the same rules apply. It carries no role, and its members need no account."""

    PREFIX = "grp"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(Organisation, on_delete=models.PROTECT, related_name="groups")
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint("organisation", Lower("name"), name="one_group_a_name"),)

    @property
    def public_id(self) -> str:
        return public_id(self.PREFIX, self.id)


class Membership(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    group = models.ForeignKey(Group, on_delete=models.CASCADE, related_name="memberships")
    principal = models.ForeignKey(
        Principal, on_delete=models.CASCADE, related_name="memberships", db_index=False
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["principal", "group"], name="once_in_a_group"),)
