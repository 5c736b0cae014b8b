"""Browser sessions: a user's, or a portal session that stands for one principal and has no user."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.middleware.csrf import rotate_token
from django.utils import timezone

from accounts.callers import Caller, caller_for_portal, caller_for_user
from accounts.models import Credential, Principal, SignInLink, User
from tenancy.errors import Unauthenticated

_PORTAL = "portal"


def start_session(request: HttpRequest, link: SignInLink) -> None:
    """Nothing of the browser's earlier session survives: not its id, its user or its portal."""
    auth.logout(request)
    if link.user is not None:
        auth.login(request, link.user, backend="django.contrib.auth.backends.ModelBackend")
        return
    request.session[_PORTAL] = {
        "key": str(link.credential_id),
        "principal": str(link.principal_id),
        "since": timezone.now().isoformat(),
    }
    # A moment and not a duration, so that activity doesn't extend it.
    request.session.set_expiry(timezone.now() + timedelta(seconds=settings.PORTAL_SESSION_SECONDS))
    rotate_token(request)


def find_caller(request: HttpRequest) -> Caller | None:
    """The minting key is read every time, so revoking it ends its portal sessions at once."""
    if isinstance(request.user, User):
        return caller_for_user(request.user)
    if portal := request.session.get(_PORTAL):
        key = Credential.objects.filter(id=portal["key"]).first()
        # Someone who writes again after an erasure has the same id, but not the old sessions.
        same = Principal.objects.filter(
            id=portal["principal"], erasing=False, created_at__lte=portal["since"]
        )
        if key is not None and key.is_live and same.exists():
            return caller_for_portal(key, UUID(portal["principal"]))
        request.session.flush()
    return None


def remove_sessions(principal_id: UUID, user_id: UUID | None) -> int:
    """They already open nothing once their person is erased. This removes their rows."""
    theirs = []
    for session in Session.objects.iterator():
        data = session.get_decoded()
        by_portal = data.get(_PORTAL, {}).get("principal") == str(principal_id)
        if by_portal or (user_id is not None and data.get(auth.SESSION_KEY) == str(user_id)):
            theirs.append(session.pk)
    return Session.objects.filter(pk__in=theirs).delete()[0]


def caller_for_request(request: HttpRequest) -> Caller:
    caller = find_caller(request)
    if caller is None:
        raise Unauthenticated
    return caller


def name_of(principal: Principal, user: object) -> str:
    """A portal session knows a person only by the app's id for them, even if they have an account."""
    return (isinstance(user, User) and (user.name or user.email)) or principal.external_id
