from collections.abc import Callable

from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe
from redis import RedisError

from memory.embedding.download import ModelUnavailable
from memory.embedding.embedder import builtin_embedder
from memsteward.heartbeat import worker_is_alive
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


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    checks = {
        "database": not watch.database_is_down() and _passes(_query),
        "redis": _passes(redis.client().ping),
        "worker": _passes(worker_is_alive),
        "model": _passes(builtin_embedder),
    }
    if not checks["database"]:
        watch.suspect()
    ready = all(checks.values())
    return JsonResponse({"status": "ok" if ready else "unavailable", **checks}, status=200 if ready else 503)
