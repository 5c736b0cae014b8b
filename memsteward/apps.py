from importlib import import_module

from django.apps import AppConfig


class MemstewardConfig(AppConfig):
    name = "memsteward"

    def ready(self) -> None:
        """Any process may wake a worker, so each needs the Celery app to be the default one."""
        import_module("memsteward.celery")
