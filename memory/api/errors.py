"""Every failure as {"code", "detail"}, with "fields" where it helps."""

import logging
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import InterfaceError, OperationalError
from rest_framework import exceptions
from rest_framework.response import Response

from tenancy.errors import Invalid, Problem, RateLimited, TooLarge, Unauthenticated

logger = logging.getLogger(__name__)

MAX_FIELDS_REPORTED = 20


def problem_body(problem: Problem) -> dict[str, Any]:
    return {
        "code": problem.code,
        "detail": problem.detail,
        **({"fields": problem.fields} if problem.fields else {}),
    }


def error_response(error: Exception) -> Response:
    if isinstance(error, exceptions.ValidationError):
        fields = dict(list(_flatten(error.detail))[:MAX_FIELDS_REPORTED])
        name, messages = next(iter(fields.items()))
        error = Invalid(f"{name}: {messages[0]}", fields=fields)
    elif isinstance(error, RequestDataTooBig):
        error = TooLarge()
    elif isinstance(error, SuspiciousOperation):
        error = Invalid("The request's host or query string is not acceptable.")

    if isinstance(error, Problem):
        response = Response(problem_body(error), error.status)
        if isinstance(error, RateLimited):
            response["Retry-After"] = str(error.retry_after)
        if isinstance(error, Unauthenticated):
            response["WWW-Authenticate"] = "Bearer"
        return response
    if isinstance(error, exceptions.UnsupportedMediaType):
        return _plain(415, "unsupported_media_type", "Send JSON, with 'Content-Type: application/json'.")
    if isinstance(error, exceptions.APIException):
        return _plain(error.status_code, error.default_code, str(error.detail))
    if isinstance(error, OperationalError | InterfaceError):
        logger.warning("The database is unavailable (%s)", type(error).__name__)
        response = _plain(503, "unavailable", "The database is unavailable. Try again shortly.")
        response["Retry-After"] = "2"
        return response
    logger.error("An API request failed", exc_info=error)
    return _plain(500, "server_error", "Something went wrong on the server.")


def _plain(status: int, code: str, detail: str) -> Response:
    return Response({"code": code, "detail": detail}, status)


def _flatten(detail: Any, path: str = "") -> Iterator[tuple[str, list[str]]]:
    if not isinstance(detail, dict):
        yield path or "body", [str(message) for message in detail]
        return
    for name, inner in detail.items():
        yield from _flatten(inner, path if name == "non_field_errors" else f"{path}.{name}".lstrip("."))
