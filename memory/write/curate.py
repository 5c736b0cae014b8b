"""The scheduled curator: a wider second look at what was written, for the owners who wrote something."""

import time
from datetime import timedelta

from django.utils import timezone

from accounts.models import Principal
from accounts.principals import locked_profile
from memory.jobs.queue import JobKind, enqueue
from memory.models import Job, Memory
from memory.write.reconcile import ON_SCHEDULE, reconcile
from tenancy.actor import Actor
from tenancy.scope import owner_scope

OWNERS_AT_ONCE = 200
# What is left waits for the next round, so that one large store can't keep a worker from new turns.
SECONDS_A_VISIT = 3
WHILE_PAUSED = timedelta(hours=1)


def enqueue_due_curation() -> None:
    due = Principal.objects.filter(curate_at__lte=timezone.now()).order_by("curate_at")
    for principal_id, organisation_id in due.values_list("id", "organisation_id")[:OWNERS_AT_ONCE]:
        enqueue(JobKind.CURATE, principal_id, organisation_id=organisation_id, principal_id=principal_id)


def curate(job: Job) -> None:
    deadline = time.monotonic() + SECONDS_A_VISIT
    while _curate_one(job):
        if time.monotonic() > deadline:
            Principal.objects.filter(id=job.principal_id).update(curate_at=timezone.now())
            return


def _curate_one(job: Job) -> bool:
    """A transaction for each memory, so the owner's own writes never wait long. False once none is left."""
    principal = Principal.objects.filter(id=job.principal_id)
    with owner_scope(job.principal_id):
        profile = locked_profile()
        if profile is not None and profile.is_paused:
            principal.update(curate_at=timezone.now() + WHILE_PAUSED)
            return False
        memory = Memory.objects.active().filter(curated_at=None).order_by("created_at").first()
        if profile is None or memory is None:
            principal.update(curate_at=None)
            return False
        reconcile(memory, actor=Actor.system(job.organisation_id), reach=ON_SCHEDULE)
        Memory.objects.filter(id=memory.id).update(curated_at=timezone.now())
    return True
