"""Three probes: /livez for this process, /readyz for its requests, /healthz for the whole installation."""

from collections.abc import Callable
from typing import Any

from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe
from redis import RedisError
from starlette.responses import Response

from memory.embedding.download import ModelUnavailable
from memory.embedding.embedder import builtin_embedder
from memsteward.bodies import Application
from memsteward.heartbeat import beat_is_alive, worker_is_alive
from memsteward.outage import watch
from tenancy import redis


def _query() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT true")
        return bool(cursor.fetchone()[0])


def _passes(check: Callable[[], object]) -> bool:
    try:
        return bool(check())
    except (DatabaseError, RedisError, ModelUnavailable):
        return False


def _needed_to_serve() -> dict[str, bool]:
    database = not watch.database_is_down() and _passes(_query)
    if not database:
        watch.suspect()
    return {"database": database, "model": _passes(builtin_embedder)}


def _needed_for_jobs() -> dict[str, bool]:
    return {**_needed_to_serve(), "redis": _passes(redis.client().ping), "worker": _passes(worker_is_alive)}


def parts_that_work() -> dict[str, bool]:
    """/healthz leaves beat out, since `up` would wait for its first sweep."""
    return {**_needed_for_jobs(), "beat": _passes(beat_is_alive)}


def _verdict(checks: dict[str, bool]) -> JsonResponse:
    ready = all(checks.values())
    return JsonResponse({"status": "ok" if ready else "unavailable", **checks}, status=200 if ready else 503)


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    return _verdict(_needed_for_jobs())


@require_safe
def readyz(request: HttpRequest) -> JsonResponse:
    """Requests are served without Redis or a worker, so losing those must not empty the load balancer."""
    return _verdict(_needed_to_serve())


def with_liveness(application: Application) -> Application:
    """Answered on the event loop: a process whose threads are all busy is not one to restart."""
    alive = Response(b'{"status": "ok"}', media_type="application/json")

    async def routed(scope: Any, receive: Any, send: Any) -> None:
        probe = scope["type"] == "http" and scope["path"] == "/livez" and scope["method"] in ("GET", "HEAD")
        await (alive if probe else application)(scope, receive, send)

    return routed
