"""Creating organisations and the users in them."""

from collections.abc import Iterable
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.core.validators import validate_slug
from django.db import transaction

from accounts.callers import Caller
from accounts.events import AccountEvent
from accounts.models import Organisation, Role, User
from accounts.principals import changing, require_active
from audit import log as audit
from tenancy.actor import Actor
from tenancy.errors import Invalid

MAX_SLUG = 64


@transaction.atomic
def ensure_organisation(slug: str, *, name: str = "") -> Organisation:
    try:
        validate_slug(slug if len(slug) <= MAX_SLUG else "")
    except ValidationError:
        raise Invalid.field(
            "--org", f"Use 1 to {MAX_SLUG} letters, digits, hyphens or underscores."
        ) from None
    organisation, created = Organisation.objects.get_or_create(slug=slug, defaults={"name": name or slug})
    if created:
        audit.record(AccountEvent.ORGANISATION_CREATED, actor=Actor.operator(organisation.id))
    return organisation


def create_user(
    caller: Caller,
    *,
    email: str | None = None,
    name: str = "",
    roles: Iterable[Role] = (),
    password: str | None = None,
    id: UUID | None = None,
    sponsor_id: UUID | None = None,
) -> User:
    """Give the caller's principal an account. With no password, a link or single sign-on opens it."""
    with changing(caller):
        require_active(caller.principal_id)
        user = User(
            id=id or uuid4(),
            sponsor_id=sponsor_id,
            organisation_id=caller.organisation_id,
            principal_id=caller.principal_id,
            email=email and email.lower(),
            name=name,
            roles=list(roles),
        )
        user.set_password(password)
        user.save()
        audit.record(
            AccountEvent.USER_CREATED,
            actor=caller.actor,
            principal=caller.principal_id,
            subject=user.id,
            roles=user.roles,
        )
    return user
