"""What an auditor looks at first: who has lately gained a way in, and who gave it to them."""

from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from accounts.callers import Staff
from accounts.keys import keys_of
from accounts.models import Credential, Principal
from accounts.people import accounts_of

RECENT = timedelta(days=30)


class NewKey(NamedTuple):
    key: Credential
    made_by: str


class Review(NamedTuple):
    new_keys: list[NewKey]
    staff: list[Principal]


def review_access(staff: Staff) -> Review:
    """Every recent key, also a revoked one: making a key, using it and revoking it must not hide it."""
    keys = list(keys_of(staff).filter(created_at__gte=timezone.now() - RECENT).order_by("-created_at"))
    sponsors = {key.sponsor_id for key in keys if key.sponsor_id is not None}
    names: dict[UUID | None, str] = {
        None: "the server’s operator",
        **{key.id: f"the admin key “{key.name}”" for key in keys_of(staff).filter(id__in=sponsors)},
        **{person.user.id: str(person.user) for person in accounts_of(staff).filter(user__id__in=sponsors)},
    }
    return Review(
        [NewKey(key, names.get(key.sponsor_id, "someone since erased")) for key in keys],
        list(accounts_of(staff).filter(user__is_active=True).exclude(user__roles=[]).order_by("created_at")),
    )
