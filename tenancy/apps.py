import threading

from django.apps import AppConfig
from django.db import connections


class TenancyConfig(AppConfig):
    name = "tenancy"

    def ready(self) -> None:
        """One connection for each thread, whether or not it runs an event loop.

        Django looks for a loop at every use, which slows a recall, and keeps a second set of connections
        for a thread that has one. Nothing here queries from a loop.
        """
        connections._connections = threading.local()  # type: ignore[attr-defined]
