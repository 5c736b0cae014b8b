"""The Celery app, its schedule, and what a worker does on starting."""

import os
from typing import Any

from celery import Celery, bootsteps, signals
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from memory.embedding.embedder import builtin_embedder
from memsteward import heartbeat
from tenancy import meters
from tenancy.roles import require_restricted_role

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memsteward.settings")

app = Celery("memsteward", include=["memory.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()

SCHEDULE = {
    "memory.sweep": 5,
    "memory.seal_audit_log": 10,
    "memory.upkeep": 60,
    "memory.roll_up_counters": 60,
}


@app.on_after_configure.connect
def _schedule(sender: Celery, **_: Any) -> None:
    sender.conf.beat_schedule = {
        task: {"task": task, "schedule": seconds, "options": {"expires": seconds * 6}}
        for task, seconds in SCHEDULE.items()
    }


class Heartbeat(bootsteps.StartStopStep):
    """Runs in the worker's main process, so a long job doesn't make the worker look dead."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    timer: Any = None

    def start(self, parent: Any) -> None:
        heartbeat.beat()
        self.timer = parent.timer.call_repeatedly(heartbeat.EVERY_SECONDS, heartbeat.beat)

    def stop(self, parent: Any) -> None:
        if self.timer is not None:
            self.timer.cancel()


app.steps["consumer"].add(Heartbeat)


@signals.setup_logging.connect
def _keep_django_logging(**_: Any) -> None:
    """Having a receiver stops Celery from installing handlers that print exception messages."""


@signals.task_postrun.connect
def _hand_in_counts(**_: Any) -> None:
    meters.flush()


@signals.task_success.connect
def _note_a_sweep(sender: Any, **_: Any) -> None:
    if sender.name == "memory.sweep":
        heartbeat.note_sweep()


@signals.worker_init.connect
def _refuse_a_wrong_role_or_embedder(**_: Any) -> None:
    from memory.embedding.chosen import matching_choice  # Models can't be imported before Django is set up.

    try:
        require_restricted_role()
        matching_choice()
    except ImproperlyConfigured as error:
        # Celery logs an ordinary exception from a receiver and carries on.
        raise SystemExit(str(error)) from None
    connection.close()
    connection.close_pool()  # type: ignore[attr-defined]


@signals.worker_process_init.connect
def _prepare_a_process(**_: Any) -> None:
    from memsteward.failover import guard_this_process  # Models can't be imported before Django is set up.

    guard_this_process()
    builtin_embedder()  # An ONNX session doesn't survive a fork.
