from typing import ClassVar

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Func, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from memory.models.memories import Memory
from tenancy.models import OwnedManager, OwnedModel


class Among(Func):
    """Whether a value is in an array, in the form that can use the value's index."""

    template = "%(expressions)s)"
    arg_joiner = " = ANY("
    output_field = models.BooleanField()


class ConflictManager(OwnedManager["Conflict"]):
    def open(self) -> models.QuerySet["Conflict"]:
        """Read off the members, so a conflict goes the moment one is forgotten, replaced, moved or lapses."""
        standing = (
            Memory.objects.active()
            .annotate(place=Coalesce("scope", models.Value(""), output_field=models.TextField()))
            .filter(Among("id", OuterRef("members")))
            .filter(place=Coalesce(OuterRef("scope"), models.Value(""), output_field=models.TextField()))
            .values(count=Func("id", function="COUNT", output_field=models.IntegerField()))
        )
        return self.filter(Q(resolved_at=None), members__len=Subquery(standing))


class Conflict(OwnedModel):
    """A question for the person about memories of one scope. It holds ids, never text.

    An answered one stays, as the record that keeps the curator away from its members.
    """

    PREFIX = "cfl"

    class Kind(models.TextChoices):
        CONTRADICTION = "contradiction"  # they may not both be true; what isn't kept is superseded
        DUPLICATE = "duplicate"  # they may say the same; what isn't kept is merged
        FORGET = "forget"  # "Forget that…" had no clear target; what isn't kept is forgotten

    kind = models.CharField(max_length=16, choices=Kind)
    scope = models.TextField(null=True)
    # In the order in which they were stated. Only the kind `forget` can have just one.
    members = ArrayField(models.UUIDField())
    created_at = models.DateTimeField(default=timezone.now)
    resolved_at = models.DateTimeField(null=True)

    objects: ClassVar[ConflictManager] = ConflictManager()

    class Meta(OwnedModel.Meta):
        default_manager_name = "objects"
        indexes = (models.Index(fields=["owner_id", "created_at", "id"], name="conflict_by_age"),)
