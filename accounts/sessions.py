"""Browser sessions: a user's, or a portal session that stands for one principal and has no user."""

import time
from datetime import timedelta
from uuid import UUID

from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.models import Session
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import rotate_token
from django.shortcuts import redirect
from django.utils import timezone

from accounts.callers import Caller, caller_for_portal, caller_for_user
from accounts.models import Credential, Principal, SignInLink, User
from tenancy.errors import Unauthenticated

FRESH_SECONDS = 300

_PORTAL, _SIGNED_IN_AT = "portal", "signed_in_at"


def sign_in(request: HttpRequest, user: User) -> HttpResponse:
    """For every first step but a password. Whoever has a second step is asked for it next."""
    auth.logout(request)
    response: HttpResponse = perform_login(request, user)
    return response


def note_sign_in(request: HttpRequest) -> None:
    """A password may be typed in a portal session, whose data Django would carry over."""
    request.session.pop(_PORTAL, None)
    request.session[_SIGNED_IN_AT] = time.time()


def signed_in_just_now(request: HttpRequest) -> bool:
    return bool(time.time() - request.session.get(_SIGNED_IN_AT, 0) < FRESH_SECONDS)


def start_session(request: HttpRequest, link: SignInLink) -> HttpResponse:
    """Nothing of the browser's earlier session survives: not its id, its user or its portal."""
    if link.user is not None:
        return sign_in(request, link.user)
    auth.logout(request)
    request.session[_PORTAL] = {
        "key": str(link.credential_id),
        "principal": str(link.principal_id),
        "since": timezone.now().isoformat(),
        "epoch": Principal.objects.get(id=link.principal_id).session_epoch,
    }
    # A moment and not a duration, so that activity doesn't extend it.
    request.session.set_expiry(timezone.now() + timedelta(seconds=settings.PORTAL_SESSION_SECONDS))
    rotate_token(request)
    return redirect("home")


def find_caller(request: HttpRequest) -> Caller | None:
    """The minting key is read every time, so revoking it ends its portal sessions at once."""
    if isinstance(request.user, User):
        return caller_for_user(request.user)
    if portal := request.session.get(_PORTAL):
        key = Credential.objects.filter(id=portal["key"]).first()
        # Someone who writes again after an erasure has the same id, but not the old sessions.
        same = Principal.objects.filter(
            id=portal["principal"],
            erasing=False,
            deactivated_at=None,
            session_epoch=portal.get("epoch", 0),
            created_at__lte=portal["since"],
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
