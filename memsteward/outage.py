"""Answering at once while PostgreSQL is down. Each request would otherwise wait out the pool's timeout."""

import logging
import threading
from collections.abc import Callable

import psycopg
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from psycopg.conninfo import make_conninfo

from memory.views import errors
from memory.views.htmx import is_htmx
from tenancy.errors import Unavailable

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]


class Watch:
    """Costs nothing until a request has failed. From then on one thread at a time asks the server."""

    def __init__(self) -> None:
        self._suspected = self._down = False
        self._asking = threading.Lock()

    def suspect(self) -> None:
        self._suspected = True

    def database_is_down(self) -> bool:
        if self._suspected and self._asking.acquire(blocking=False):
            try:
                answers = _server_answers()
                if answers and self._down:
                    logger.warning("PostgreSQL is back")
                elif not answers and not self._down:
                    logger.error("PostgreSQL is down. Requests get 503 until it is back")
                self._suspected = self._down = not answers
            finally:
                self._asking.release()
        return self._down


watch = Watch()


def _server_answers() -> bool:
    given = connection.get_connection_params()
    where = {name: given[name] for name in ("host", "hostaddr", "port", "dbname", "user") if given.get(name)}
    return psycopg.pq.PGconn.ping(make_conninfo(connect_timeout=2, **where).encode()) == psycopg.pq.Ping.OK


def fail_fast(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path in ("/healthz", "/readyz", "/metrics"):
            return get_response(request)
        if watch.database_is_down():
            return _unavailable(request)
        response = get_response(request)
        if response.status_code == Unavailable.status:
            watch.suspect()
        return response

    return middleware


def _unavailable(request: HttpRequest) -> HttpResponse:
    for_a_program = request.path.startswith(("/v1/", "/mem0/"))
    if not for_a_program and errors.wants_page(request.headers.get("Accept", ""), htmx=is_htmx(request)):
        return errors.unavailable(request)
    body = {"code": Unavailable.code, "detail": Unavailable.detail}
    return JsonResponse(body, status=Unavailable.status, headers={"Retry-After": "2"})
