"""Celery tasks. They take no data and return nothing, so no text reaches Redis or a log."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from celery import current_app, shared_task
from django.conf import settings
from django.db import close_old_connections

from accounts.models import Organisation
from accounts.upkeep import remove_lapsed_rows
from audit.sealing import seal_due
from ledger.writer import write_left_behind
from memory.jobs import queue, rota
from memory.lifecycle.case_files import remove_lapsed_case_exports
from memory.lifecycle.retention.enforce import enqueue_due_retention
from memory.lifecycle.standbys import confirm_erasures
from memory.lifecycle.tidy import enqueue_due_tidying
from memory.overview.counting import roll_up
from memory.webhooks import outbox, sender
from memory.write.curate import enqueue_due_curation


@contextmanager
def _pooled_connection() -> Iterator[None]:
    """Hand the connection back afterwards: the pool checks it before the next task gets it."""
    try:
        yield
    finally:
        close_old_connections()


@shared_task(name="memory.run_next")
@_pooled_connection()
def run_next(queue_name: str) -> None:
    rota.run_next(queue_name, serving=current_app.amqp.queues.consume_from)


@shared_task(name="memory.sweep")
@_pooled_connection()
def sweep() -> None:
    queue.sweep()
    if outbox.due().exists():
        outbox.wake()
    confirm_erasures()
    write_left_behind()


@shared_task(name="memory.send_webhooks")
@_pooled_connection()
def send_webhooks() -> None:
    sender.send_due()


@shared_task(name="memory.roll_up_counters")
@_pooled_connection()
def roll_up_counters() -> None:
    roll_up()


@shared_task(name="memory.seal_audit_log")
@_pooled_connection()
def seal_audit_log() -> None:
    seal_due(list(Organisation.objects.values_list("id", flat=True)))


@shared_task(name="memory.upkeep")
@_pooled_connection()
def upkeep() -> None:
    enqueue_due_tidying()
    enqueue_due_curation()
    remove_lapsed_case_exports()
    enqueue_due_retention()
    remove_lapsed_rows()
    outbox.drop_old_deliveries()
    import_module(settings.SESSION_ENGINE).SessionStore.clear_expired()
