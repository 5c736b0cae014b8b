import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from accounts.models.organisations import Organisation
from accounts.models.users import Role, User
from tenancy.actor import Actor, ActorKind
from tenancy.ids import public_id


class Credential(models.Model):
    """A key or token. Only its SHA-256 is kept: 256 random bits need no slow hash."""

    PREFIX = "key"

    class Kind(models.TextChoices):
        SERVICE = ActorKind.SERVICE_KEY.value, "Service key"
        PERSONAL = ActorKind.PERSONAL_TOKEN.value, "Personal token"
        AGENT = ActorKind.AGENT_TOKEN.value, "Agent token"
        ADMIN = ActorKind.ADMIN_KEY.value, "Admin key"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(Organisation, on_delete=models.PROTECT, related_name="credentials")
    kind = models.CharField(max_length=16, choices=Kind)
    name = models.CharField(max_length=100)
    digest = models.BinaryField(unique=True)
    hint = models.CharField(max_length=8)
    principal_id = models.UUIDField(null=True, db_index=True)
    read_only = models.BooleanField(default=False)
    # An agent token whose principal is a persona. Kept here, so that a request needs no further look-up.
    for_persona = models.BooleanField(default=False, db_default=False)
    scope = models.TextField(null=True)
    roles = ArrayField(models.CharField(max_length=16, choices=Role), default=list)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)
    # The user or key that made it. Null for the operator.
    sponsor_id = models.UUIDField(null=True)
    successor_id = models.UUIDField(null=True)

    def __str__(self) -> str:
        return self.public_id

    @property
    def public_id(self) -> str:
        return public_id(self.PREFIX, self.id)

    @property
    def actor(self) -> Actor:
        return Actor(ActorKind(self.kind), self.organisation_id, self.id)

    @property
    def is_live(self) -> bool:
        return self.revoked_at is None and (self.expires_at is None or self.expires_at > timezone.now())


class SignInLink(models.Model):
    """A link that works once: into a user's account, or, when a key minted it, into a portal session."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    digest = models.BinaryField(unique=True)
    principal_id = models.UUIDField(db_index=True)
    user = models.ForeignKey(User, null=True, on_delete=models.CASCADE, related_name="+")
    credential = models.ForeignKey(Credential, null=True, on_delete=models.CASCADE, related_name="+")
    expires_at = models.DateTimeField(db_index=True)
    used_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (
            models.CheckConstraint(
                name="link_for_user_or_from_key",
                condition=models.Q(user__isnull=True) ^ models.Q(credential__isnull=True),
            ),
        )

    def __str__(self) -> str:
        return self.id.hex
