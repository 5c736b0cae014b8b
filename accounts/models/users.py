import uuid
from typing import ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models.organisations import Organisation
from accounts.models.principals import Principal


class Role(models.TextChoices):
    """Staff roles. None of them gives access to memory text."""

    ADMIN = "admin", "Admin"
    EDISCOVERY = "ediscovery", "eDiscovery manager"
    AUDITOR = "auditor", "Auditor"


class User(AbstractBaseUser, PermissionsMixin):
    """Someone with an account in the console. Most principals have none, and come by portal link."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    organisation = models.ForeignKey(Organisation, on_delete=models.PROTECT, related_name="users")
    principal = models.OneToOneField(Principal, on_delete=models.PROTECT, related_name="user")
    # The first user has none until they choose one.
    email = models.EmailField(null=True, unique=True)
    name = models.CharField(max_length=200, default="", blank=True)
    roles = ArrayField(models.CharField(max_length=16, choices=Role), default=list, blank=True)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)
    # The user or admin key that invited them. Null if the operator made the account.
    sponsor_id = models.UUIDField(null=True)
    # Every session ends when this changes.
    session_epoch = models.PositiveIntegerField(default=0, db_default=0)

    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    USERNAME_FIELD = "email"

    def __str__(self) -> str:
        return self.name or self.email or self.principal.external_id

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        state = f"{self.password} {self.session_epoch}"
        return salted_hmac("session", state, secret=secret, algorithm="sha256").hexdigest()
