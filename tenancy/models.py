"""The base of every table of owner data. `tenancy.operations` makes its database side."""

import uuid
from typing import Any, ClassVar, Self, TypeVar

from django.db import models
from django.db.models.lookups import Exact

from tenancy.ids import public_id
from tenancy.scope import current_owner

M = TypeVar("M", bound=models.Model)


class CurrentOwner(models.Expression):
    """Read when the SQL is built, so a queryset that escapes its scope raises and doesn't look empty."""

    def __init__(self) -> None:
        super().__init__(output_field=models.UUIDField())

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (current_owner(),)


class OwnedManager(models.Manager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().filter(owner_id=CurrentOwner())


class OwnedForeignKey(models.ForeignKey):
    """A reference to a row of the same owner. The database holds the composite key and cascades deletes."""

    def __init__(self, to: Any, **options: Any) -> None:
        options.update(on_delete=models.DO_NOTHING, db_constraint=False, db_index=False)
        super().__init__(to, **options)

    def get_extra_restriction(self, alias: str | None, related_alias: str) -> Any:
        if alias is None:
            return None
        owner: Any = self.model._meta.get_field("owner_id")
        return Exact(owner.get_col(alias), owner.get_col(related_alias))


class OwnedModel(models.Model):
    PREFIX: ClassVar[str]

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner_id = models.UUIDField(default=current_owner, editable=False)

    objects: ClassVar[OwnedManager[Self]] = OwnedManager()
    # Django saves and follows relations through the base manager, so those statements name the owner too.
    stored: ClassVar[OwnedManager[Self]] = OwnedManager()

    class Meta:
        abstract = True
        base_manager_name = "stored"

    @property
    def public_id(self) -> str:
        return public_id(self.PREFIX, self.id)

    def delete(self, using: Any = None, keep_parents: bool = False) -> tuple[int, dict[str, int]]:
        return type(self).stored.filter(id=self.id).delete()
