"""Error pages. None of them reads the session or the database, and they repeat only what the person typed."""

from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string

from memory.views.htmx import is_htmx
from tenancy.errors import Problem, RateLimited, Unauthenticated


class ErrorPage(NamedTuple):
    status: int
    symbol: str
    title: str
    explanation: str

    def response(self, typed: str = "") -> HttpResponse:
        page = render_to_string("errors/error.html", {**self._asdict(), "typed": typed})
        return HttpResponse(page, status=self.status)


BAD_REQUEST = ErrorPage(
    400,
    "alert",
    "That request didn’t work",
    "Part of the address or the form was not valid. Nothing changed.",
)
SIGNED_OUT = ErrorPage(
    401, "lock", "You are signed out", "Your session has ended. Copy anything you typed, then sign in again."
)
FORBIDDEN = ErrorPage(403, "lock", "You don’t have access", "The way you signed in doesn’t allow this.")
STALE_FORM = ErrorPage(
    403,
    "clock",
    "That form has expired",
    "Nothing changed. Load the page afresh and try again. This site needs cookies to be allowed.",
)
NOT_FOUND = ErrorPage(
    404, "search", "There is nothing here", "It may have been deleted, or the address may be wrong."
)
TOO_LARGE = ErrorPage(413, "alert", "That is too much to send", "Nothing changed. Go back and shorten it.")
TOO_FAST = ErrorPage(429, "clock", "Too many requests", "Nothing changed. Wait a minute, then try again.")
SERVER_ERROR = ErrorPage(
    500, "alert", "Something went wrong", "The fault is on the server, and it has been logged. Try again."
)
UNAVAILABLE = ErrorPage(
    503, "clock", "Temporarily unavailable", "The database can’t be reached just now. Try again in a moment."
)


def wants_page(accept: str, *, htmx: bool) -> bool:
    """For a refusal that comes before routing, where a browser and an API client look alike otherwise."""
    return htmx or accept.startswith("text/html")


def _typed(request: HttpRequest) -> str:
    """With no script, the error page takes the form's place. Only our own forms are repeated."""
    return request.POST.get("text", "") if getattr(request, "csrf_processing_done", False) else ""


def problem_page(request: HttpRequest, problem: Problem) -> HttpResponse:
    typed = _typed(request)
    if isinstance(problem, Unauthenticated):
        # Leaving the page would lose what they were typing in it.
        return SIGNED_OUT.response(typed) if typed or is_htmx(request) else redirect("sign-in")
    if isinstance(problem, RateLimited):
        response = TOO_FAST.response(typed)
        response["Retry-After"] = str(problem.retry_after)
        return response
    other = ErrorPage(problem.status, "alert", "That didn’t work", problem.detail)
    return {400: BAD_REQUEST, 403: FORBIDDEN, 404: NOT_FOUND}.get(problem.status, other).response(typed)


def unavailable(request: HttpRequest) -> HttpResponse:
    response = UNAVAILABLE.response(_typed(request))
    response["Retry-After"] = "2"
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return BAD_REQUEST.response()


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return FORBIDDEN.response()


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return STALE_FORM.response()


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return NOT_FOUND.response()


def server_error(request: HttpRequest) -> HttpResponse:
    return SERVER_ERROR.response()
