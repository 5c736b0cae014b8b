"""The web server's entry point. Django runs on a fixed pool of threads, each with a pooled connection."""

import gc
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import OperationalError, connection
from django.urls import get_resolver

from memsteward.bodies import Application, with_whole_bodies
from memsteward.headers import without_underscored_headers
from memsteward.health import with_liveness
from memsteward.observing import observed
from memsteward.uploads import with_streamed_uploads
from tenancy.roles import require_restricted_role


def _prepare() -> None:
    """Fail before serving, and spare the first request the loading."""
    # Models can't be imported before Django is set up.
    from memory.recall.warm import warm_up
    from memsteward.failover import guard_this_process

    require_restricted_role()
    warm_up()
    connection.close()
    guard_this_process()
    with suppress(OperationalError):  # The guard has logged why, and /readyz tells.
        connection.ensure_connection()
    connection.close()
    get_resolver().url_patterns  # noqa: B018
    # Otherwise each full collection walks all that was just loaded, while a request waits.
    gc.freeze()


def _routes() -> Application:
    handler = get_wsgi_application()
    # Only now can these import models.
    from memsteward.direct import with_direct_recall
    from memsteward.mcp.http import WithMcp

    return with_direct_recall(WithMcp(handler, workers=settings.WEB_THREADS))


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memsteward.settings")
_routed = with_streamed_uploads(with_whole_bodies(_routes()))
application = observed(with_liveness(without_underscored_headers(_routed)))

# The server may import this inside its event loop, where Django refuses to query.
with ThreadPoolExecutor(1) as _thread:
    _thread.submit(_prepare).result()
