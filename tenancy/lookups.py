from typing import TypeVar

from django.db.models import Model, QuerySet

from tenancy.errors import NotFound

M = TypeVar("M", bound=Model)


def first_or_not_found(rows: QuerySet[M]) -> M:
    """Give it only what the caller may see, and someone else's row is answered like a missing one."""
    row = rows.first()
    if row is None:
        raise NotFound
    return row
