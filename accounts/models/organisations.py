import hmac
import secrets
import uuid

from django.db import models
from django.utils import timezone


def new_key() -> bytes:
    return secrets.token_bytes(32)


class Organisation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    slug = models.SlugField(max_length=64, unique=True)
    name = models.CharField(max_length=200)
    # Never rotated: every principal's id is derived from it.
    identity_key = models.BinaryField(default=new_key)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.slug

    def principal_id_of(self, user_id: str) -> uuid.UUID:
        """A keyed hash of the app's own id for a person, so finding their rows takes no look-up."""
        return uuid.UUID(bytes=hmac.digest(bytes(self.identity_key), user_id.encode(), "sha256")[:16])
