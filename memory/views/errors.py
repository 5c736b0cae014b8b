"""Error pages. None of them reads the session or the database, or repeats anything from the request."""

from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string

from memory.views.base import is_htmx
from tenancy.errors import Problem, RateLimited, Unauthenticated


class ErrorPage(NamedTuple):
    status: int
    symbol: str
    title: str
    explanation: str

    def response(self) -> HttpResponse:
        return HttpResponse(render_to_string("errors/error.html", self._asdict()), status=self.status)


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
TOO_FAST = ErrorPage(429, "clock", "Too many requests", "Nothing changed. Wait a minute, then try again.")
SERVER_ERROR = ErrorPage(
    500, "alert", "Something went wrong", "The fault is on the server, and it has been logged. Try again."
)
UNAVAILABLE = ErrorPage(
    503, "clock", "Temporarily unavailable", "The database can’t be reached just now. Try again in a moment."
)


def problem_page(request: HttpRequest, problem: Problem) -> HttpResponse:
    if isinstance(problem, Unauthenticated):
        # Leaving the page would lose what they were typing in it.
        return SIGNED_OUT.response() if is_htmx(request) else redirect("sign-in")
    if isinstance(problem, RateLimited):
        response = TOO_FAST.response()
        response["Retry-After"] = str(problem.retry_after)
        return response
    other = ErrorPage(problem.status, "alert", "That didn’t work", problem.detail)
    return {400: BAD_REQUEST, 403: FORBIDDEN, 404: NOT_FOUND}.get(problem.status, other).response()


def unavailable() -> HttpResponse:
    response = UNAVAILABLE.response()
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
