"""The credential behind an app's tokens: making it, finding it from a token, and ending it."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application, Grant, RefreshToken
from oauth2_provider.settings import oauth2_settings

from accounts.callers import Caller, Right
from accounts.credentials import create_token, digest_of, note_use, revoke
from accounts.limits import limit_app
from accounts.models import Connection, Credential, User
from accounts.principals import changing
from tenancy.errors import Unauthenticated

READ, WRITE = "memory:read", "memory:write"
# For the app to exchange its code.
GRACE = timedelta(minutes=2)


def lock(application: Application) -> None:
    """One app's consents and exchanges run one at a time, so no code or refresh token is spent twice."""
    Application.objects.select_for_update(no_key=True).filter(id=application.id).first()


def _live(user_id: object, application_id: object) -> QuerySet[Connection]:
    return Connection.objects.select_related("credential__organisation").filter(
        user=user_id,  # type: ignore[misc]
        application=application_id,
        credential__revoked_at=None,
        credential__expires_at__gt=timezone.now(),
    )


def credential_of(user_id: object, application_id: object) -> Credential | None:
    connection = _live(user_id, application_id).first()
    return connection.credential if connection else None


def connect(
    caller: Caller,
    user: User,
    application: Application,
    *,
    returns_to: str,
    asked_to_write: bool,
    read_only: bool,
    scope: str | None,
) -> Credential:
    """A second consent to the same app, say from another device, sets the limits for both."""
    caller.require(Right.MINT_TOKENS)
    read_only = read_only or not asked_to_write
    with changing(caller):
        lock(application)
        if credential := credential_of(user.id, application.id):
            limit_app(caller, credential.id, read_only=read_only, scope=scope)
        else:
            # Those of an ended connection must not come back to life with the new one.
            for model in (RefreshToken, AccessToken, Grant):
                model.objects.filter(user=user, application=application).delete()
            # Its own secret is dropped: only the app's tokens lead to it.
            credential = create_token(
                caller, name=application.name, agent=True, read_only=read_only, scope=scope
            ).credential
        keep_alive(credential, GRACE)
        Connection.objects.update_or_create(
            credential=credential,
            defaults={
                "user": user,
                "application": application,
                "returns_to": returns_to,
                "asked_to_write": asked_to_write,
            },
        )
    return credential


def keep_alive(credential: Credential, period: timedelta) -> None:
    until = timezone.now() + period
    Credential.objects.filter(id=credential.id).exclude(expires_at__gt=until).update(expires_at=until)


def end_if_spent(token: AccessToken | RefreshToken, *, reason: str) -> None:
    """After some of an app's tokens were withdrawn. The same app on another device keeps its own."""
    theirs = {"user_id": token.user_id, "application_id": token.application_id}
    if not (
        RefreshToken.objects.filter(revoked=None, **theirs).exists()
        or Grant.objects.filter(expires__gt=timezone.now(), **theirs).exists()
    ) and (credential := credential_of(**theirs)):
        revoke(credential, actor=credential.actor, reason=reason)


def authenticate_app(secret: str, *, audience: str) -> Credential:
    token = AccessToken.objects.filter(token_checksum=digest_of(secret).hex()).first()
    # The toolkit takes a token that names no audience to be good for all.
    if token is None or token.is_expired() or not (token.resource and token.allows_audience(audience)):
        raise Unauthenticated
    credential = credential_of(token.user_id, token.application_id)
    if credential is None:
        raise Unauthenticated
    note_use(credential)
    credential.read_only |= not token.allow_scopes([WRITE])
    return credential


def drop_single_use_tokens() -> None:
    """After a restore, which of them were spent since the backup is unknown."""
    Grant.objects.all().delete()
    RefreshToken.objects.all().delete()
    last = timezone.now() + timedelta(seconds=oauth2_settings.ACCESS_TOKEN_EXPIRE_SECONDS)
    Credential.objects.filter(connection__isnull=False, expires_at__gt=last).update(expires_at=last)
