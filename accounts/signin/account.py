"""What a user changes about their own account."""

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.db import IntegrityError, transaction

from accounts.events import AccountEvent
from accounts.models import Identity, User
from audit import log as audit
from tenancy.actor import Actor, ActorKind
from tenancy.errors import Invalid


@transaction.atomic
def log(event: AccountEvent, user: User, *, actor: Actor | None = None, reason: str = "") -> None:
    actor = actor or Actor(ActorKind.USER, user.organisation_id, user.id)
    audit.record(event, actor=actor, principal=user.principal_id, subject=user.id, reason=reason)


@transaction.atomic
def change_details(user: User, *, name: str, email: str) -> User:
    try:
        User.objects.filter(id=user.id).update(name=name, email=email.lower())
    except IntegrityError:
        raise Invalid.field("email", "This address can't be used. Choose another.") from None
    # allauth's own note of an earlier address would go on signing in, and receiving reset links.
    EmailAddress.objects.filter(user=user).exclude(email=email.lower()).delete()
    log(AccountEvent.DETAILS_CHANGED, user)
    return User.objects.get(id=user.id)


@transaction.atomic
def set_password(user: User, password: str) -> None:
    user.set_password(password)
    user.save(update_fields=["password"])
    log(AccountEvent.PASSWORD_CHANGED, user)


@transaction.atomic
def reset_sign_in(user: User, *, actor: Actor) -> None:
    """For someone who is locked out. Not for admins: whoever can do this can take over the account."""
    user.set_unusable_password()
    user.save(update_fields=["password"])
    Authenticator.objects.filter(user=user).delete()
    Identity.objects.filter(user=user).delete()
    log(AccountEvent.SIGN_IN_RESET, user, actor=actor)
