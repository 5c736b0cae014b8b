"""What signing in needs beside the user: invitations, single sign-on and the count of attempts."""

import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from accounts.models.organisations import Organisation
from accounts.models.users import Role, User
from tenancy.ids import public_id


class Invitation(models.Model):
    """An open one. Accepting, revoking or expiry deletes the row, and the address with it."""

    PREFIX = "inv"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(Organisation, on_delete=models.PROTECT, related_name="invitations")
    digest = models.BinaryField(unique=True)
    email = models.EmailField()
    roles = ArrayField(models.CharField(max_length=16, choices=Role), default=list)
    # Whose memory the account will open. Null for someone whom no app knows.
    principal_id = models.UUIDField(null=True, db_index=True)
    sponsor_id = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    @property
    def public_id(self) -> str:
        return public_id(self.PREFIX, self.id)


class IdentityProvider(models.Model):
    """An organisation's OpenID Connect provider."""

    organisation = models.OneToOneField(
        Organisation, primary_key=True, on_delete=models.PROTECT, related_name="identity_provider"
    )
    name = models.CharField(max_length=100)
    issuer = models.CharField(max_length=500)
    client_id = models.CharField(max_length=500)
    encrypted_secret = models.TextField()
    version = models.PositiveIntegerField(default=1)


class Identity(models.Model):
    """Who a user is at a provider. An address is no part of it: providers let people change theirs."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(Organisation, on_delete=models.PROTECT, related_name="+")
    user = models.OneToOneField(User, on_delete=models.CASCADE, related_name="identity")
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["organisation", "issuer", "subject"], name="one_user_an_identity"
            ),
        )


class CacheEntry(models.Model):
    """The table of Django's database cache, where allauth counts attempts and notes spent codes."""

    cache_key = models.CharField(primary_key=True, max_length=255)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)
