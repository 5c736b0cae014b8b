from django.db import models
from django.utils import timezone
from guardian.models import GroupObjectPermissionBase

from accounts.models import Principal
from memory.models.memories import Memory
from tenancy.models import OwnedForeignKey, OwnedModel


class Persona(models.Model):
    """A bot. This row is control data; its files are its principal's memories."""

    principal = models.OneToOneField(
        Principal, on_delete=models.PROTECT, primary_key=True, related_name="persona"
    )
    name = models.CharField(max_length=100)

    class Meta:
        default_permissions = ()
        permissions = (("manage_persona", "Can read, edit and share the persona's files"),)

    def __str__(self) -> str:
        return self.public_id

    @property
    def public_id(self) -> str:
        return self.principal.external_id


class PersonaGrant(GroupObjectPermissionBase):
    """django-guardian's grant. The group stands for one person, who need not have an account."""

    content_object = models.ForeignKey(Persona, on_delete=models.CASCADE, related_name="grants")
    # Whom the group stands for, so that their erasure finds the grant.
    manager = models.ForeignKey(Principal, on_delete=models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)


class TopicFile(OwnedModel):
    """A file's place in a persona's tree. The memory is its first section, and has its versions."""

    memory = OwnedForeignKey(Memory, related_name="file")
    path = models.TextField()

    class Meta(OwnedModel.Meta):
        constraints = (models.UniqueConstraint(fields=["owner_id", "path"], name="one_file_a_path"),)


class Checkpoint(OwnedModel):
    """A name for a moment. It keeps no text, so it can't hold on to what is forgotten later."""

    PREFIX = "chk"

    name = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta(OwnedModel.Meta):
        constraints = (models.UniqueConstraint(fields=["owner_id", "name"], name="one_checkpoint_a_name"),)
