"""Whose job is next. A lane is one organisation's jobs of one kind, and each process goes round the lanes."""

from collections.abc import Collection
from contextlib import nullcontext

from memory.jobs import runner
from memory.jobs.queue import due, keep_awake, kinds_in
from memory.jobs.slots import LONG, URGENT_QUEUES, long_slot
from memory.models import Job

# By queue, the job that this process took last.
_last: dict[str, Job] = {}


def run_next(queue: str, *, serving: Collection[str]) -> None:
    """One job, if any is due. `serving` is all the queues of this worker."""
    kinds = kinds_in(queue)
    rationed = LONG.intersection(kinds) and URGENT_QUEUES.intersection(serving)
    with long_slot(queue) if rationed else nullcontext(True) as may_take_long:
        if not may_take_long:
            kinds = [kind for kind in kinds if kind not in LONG]
        if job := _after(_last.get(queue), kinds):
            _last[queue] = job
            runner.run(job.principal_id, job.id)
    # Only now, with the slot free: a message that found it taken is spent. So is one that lost a race.
    keep_awake(queue, kinds)


def _after(last: Job | None, kinds: list[str]) -> Job | None:
    """The oldest job of the next lane. Each try is one step down an index, however long the lanes are."""
    tries = [due(kinds)]
    if last:
        same_kind = due(kind for kind in kinds if kind == last.kind)
        later_kinds = due(kind for kind in kinds if kind > last.kind)
        tries = [same_kind.filter(organisation_id__gt=last.organisation_id), later_kinds, *tries]
    firsts = (jobs.order_by("kind", "organisation_id", "run_after").first() for jobs in tries)
    return next(filter(None, firsts), None)
