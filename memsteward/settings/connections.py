"""PostgreSQL, Redis and Celery."""

import os
from typing import Any
from urllib.parse import parse_qs, urlsplit

from django.core.exceptions import ImproperlyConfigured
from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict

from memsteward.settings.environment import number, switch

WEB_THREADS = number("WEB_THREADS", 8)
WORKER_CONCURRENCY = number("WORKER_CONCURRENCY", 2)
# Only `tenancy.wire` binds on the server, so nothing else is ever prepared.
PREPARED_STATEMENTS = switch("PREPARED_STATEMENTS", default=True)

# A server that vanishes closes no connection. Left to the kernel, a thread would wait a quarter of an hour.
_TIMEOUTS = {"connect_timeout": 3, "keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}


def _database(variable: str, **options: Any) -> dict[str, Any]:
    try:
        parts = conninfo_to_dict(os.environ.get(variable, ""))
    except ProgrammingError:
        # psycopg's own message would repeat the password.
        raise ImproperlyConfigured(f"{variable} is not a PostgreSQL URL.") from None
    return {
        "ENGINE": "tenancy.backend",
        "NAME": parts.pop("dbname", "memsteward"),
        **{name.upper(): parts.pop(name, "") for name in ("user", "password", "host", "port")},
        "OPTIONS": {**_TIMEOUTS, **parts, **options},
    }


def _broker_url(redis_url: str) -> str:
    """Celery spells a socket, and its database number, differently from redis-py."""
    parts = urlsplit(redis_url)
    if parts.scheme != "unix":
        return redis_url
    database = parse_qs(parts.query).get("db", ["0"])[0]
    return f"redis+socket://{parts.netloc}{parts.path}?virtual_host={database}"


DATABASES: dict[str, dict[str, Any]] = {"default": {"ENGINE": "django.db.backends.dummy"}}
if os.environ.get("DATABASE_URL"):
    _pool = {"min_size": 1, "max_size": WEB_THREADS + 4, "timeout": 2, "reconnect_timeout": 2}
    DATABASES["default"] = _database("DATABASE_URL", pool=_pool, application_name="memsteward")
    # Not for the admin role, whose COPY may wait longer than this for a busy server to read on.
    DATABASES["default"]["OPTIONS"].setdefault("tcp_user_timeout", 25_000)
    # Such a cursor outlives its transaction, and a pooler gives the next one another connection.
    DATABASES["default"]["DISABLE_SERVER_SIDE_CURSORS"] = True
if os.environ.get("DATABASE_ADMIN_URL"):
    DATABASES["admin"] = _database("DATABASE_ADMIN_URL")

REDIS_URL = os.environ.get("REDIS_URL", "")

CELERY_BROKER_URL = _broker_url(REDIS_URL)
if REDIS_URL.startswith("rediss://") and "ssl_cert_reqs" not in REDIS_URL:
    # Left to itself, Celery doesn't check the server's certificate.
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required"}
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "socket_connect_timeout": 1,
    "socket_timeout": 5,
    "max_retries": 0,
    # An acknowledgement that Redis misses keeps its prefetch slot for good. A busy worker would lose them
    # all in one outage, and then sit idle while looking alive.
    "ack_emulation": False,
}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
# A message only wakes a worker for a job row. If one is lost, the sweep sends another.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
# For beat's messages. Every worker serves it, so the sweep and the sealing wait behind no backlog.
CELERY_TASK_DEFAULT_QUEUE = "clock"
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 60
# Otherwise Celery closes the whole connection pool after every task.
CELERY_DB_REUSE_MAX = 10_000
