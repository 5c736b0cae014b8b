"""An app's request, kept while the person signs in. In a cookie, because signing in empties the session."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

_COOKIE, _SECONDS = "memsteward_consent", 600


def keep_ask(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    response.set_signed_cookie(
        _COOKIE,
        request.GET.urlencode(),
        max_age=_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def drop_ask(response: HttpResponse) -> HttpResponse:
    response.delete_cookie(_COOKIE, samesite="Lax")
    return response


def waiting_ask_url(request: HttpRequest) -> str | None:
    query = request.get_signed_cookie(_COOKIE, default=None, max_age=_SECONDS)
    return query and f"{reverse('oauth:authorize')}?{query}"
