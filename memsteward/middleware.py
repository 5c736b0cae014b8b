import logging
from collections.abc import Callable

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from memory.views import errors
from memory.views.htmx import is_htmx
from tenancy.errors import Problem

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "font-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def refuse_nul(get_response: Handler) -> Handler:
    """PostgreSQL can't hold NUL, so no id or filter with one is worth passing to a view."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            if errors.wants_page(request.headers.get("Accept", ""), htmx=is_htmx(request)):
                return errors.BAD_REQUEST.response()
            return JsonResponse({"code": "invalid", "detail": "The URL holds a NUL character."}, status=400)
        return get_response(request)

    return middleware


def guard_pages(get_response: Handler) -> Handler:
    """No page runs inline or foreign code, and none is cached: most hold memories or a one-time link."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
            response["Cache-Control"] = "no-store"
        return response

    return middleware


class ErrorPages(MiddlewareMixin):
    """Words what a page's view raises. API views answer their own errors, so theirs never get here."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Problem):
            return errors.problem_page(request, error)
        if isinstance(error, OperationalError | InterfaceError):
            logger.warning("The database is unavailable (%s)", type(error).__name__)
            return errors.unavailable(request)
        return None
