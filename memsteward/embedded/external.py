"""Check the operator's own servers before anything depends on them. No message repeats a password."""

import psycopg
import redis
from psycopg.conninfo import conninfo_to_dict

from memsteward.embedded.messages import StartupError

TIMEOUT = 10


def check(variable: str, url: str) -> None:
    if variable == "REDIS_URL":
        _check_redis(url)
    else:
        _check_postgres(variable, url)


def _check_postgres(variable: str, url: str) -> None:
    # The parser's own message quotes the URL, and an unescaped @ puts part of the password in the host.
    malformed = StartupError(
        f"{variable} is not a PostgreSQL URL. It should look like postgresql://USER:PASSWORD@HOST:5432/NAME, "
        "with any special character in the password percent-encoded."
    )
    try:
        parts = conninfo_to_dict(url)
    except (psycopg.Error, ValueError):
        raise malformed from None
    ports = str(parts.get("port", "")).replace(",", "")
    if "@" in f"{parts.get('host')}{parts.get('dbname')}" or (ports and not ports.isdigit()):
        raise malformed
    try:
        psycopg.connect(url, connect_timeout=TIMEOUT).close()
    except psycopg.Error as error:
        raise StartupError(f"Can't reach the PostgreSQL server in {variable}: {error}") from None


def _check_redis(url: str) -> None:
    try:
        client = redis.Redis.from_url(url, socket_connect_timeout=TIMEOUT, socket_timeout=TIMEOUT)
        with client:
            client.ping()
    except (ValueError, TypeError):
        raise StartupError(
            "REDIS_URL is not a Redis URL. It should start with redis://, rediss:// or unix://, "
            "with any special character in the password percent-encoded."
        ) from None
    except (redis.RedisError, OSError) as error:
        raise StartupError(f"Can't reach the Redis server in REDIS_URL: {error}") from None
