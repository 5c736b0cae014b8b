"""One organisation's backlog holds up nobody else. Judged by the order in which jobs end."""

import multiprocessing
from contextlib import ExitStack, contextmanager
from uuid import uuid4

import pytest

from memory.jobs import rota, runner
from memory.jobs.queue import JobKind, enqueue, sweep
from memory.jobs.slots import long_slot
from memory.models import Job
from memsteward.embedded.product import QUEUES
from tenancy import redis

BUSY, QUIET, THIRD = sorted(uuid4() for _ in range(3))


@pytest.fixture
def done(database, monkeypatch):
    """The organisation and kind of each job that has run."""
    jobs = []
    note = runner.Handler(lambda job: jobs.append((job.organisation_id, job.kind)))
    monkeypatch.setattr(runner, "HANDLERS", dict.fromkeys(JobKind, note))
    monkeypatch.setattr(rota, "_last", {})
    return jobs


def owe(organisation, kind, count=1):
    for _ in range(count):
        enqueue(kind, uuid4(), organisation_id=organisation, principal_id=uuid4())


def work(queue, serving=QUEUES):
    """As a worker does: only a message makes it look for a job."""
    while redis.client().rpop(queue):
        rota.run_next(queue, serving=serving)


@contextmanager
def sibling_at_a_long_job(queue):
    """Says whether the other process got a slot."""
    forking = multiprocessing.get_context("fork")
    answer, release = forking.Queue(), forking.Event()

    def hold():
        with long_slot(queue) as taken:
            answer.put(taken)
            release.wait(60)

    sibling = forking.Process(target=hold)
    sibling.start()
    try:
        yield answer.get(timeout=60)
    finally:
        release.set()
        sibling.join()


def test_organisations_take_turns_whoever_came_first(done):
    owe(BUSY, JobKind.EXTRACT, 10)
    owe(QUIET, JobKind.EXTRACT, 2)
    owe(THIRD, JobKind.EXTRACT)
    work("turns")
    assert [organisation for organisation, _ in done] == [BUSY, QUIET, THIRD, BUSY, QUIET, *[BUSY] * 8]


def test_an_erasure_and_a_purge_wait_behind_no_backlog_even_of_their_own_organisation(done):
    owe(BUSY, JobKind.INCIDENTS, 10)
    owe(BUSY, JobKind.PURGE, 10)
    rota.run_next("deletions", serving=QUEUES)
    owe(BUSY, JobKind.ERASE)
    owe(QUIET, JobKind.PURGE)
    work("deletions")
    assert {(BUSY, JobKind.ERASE), (QUIET, JobKind.PURGE)} <= set(done[1:5]) and len(done) == 22


def test_after_redis_is_flushed_one_sweep_gets_a_whole_backlog_done_fairly(done, monkeypatch):
    monkeypatch.setattr("memory.jobs.queue.MOST_WOKEN_BY_A_SWEEP", 3)
    owe(BUSY, JobKind.EXTRACT, 10)
    owe(QUIET, JobKind.EXTRACT)
    redis.client().flushdb()
    sweep()
    assert redis.client().llen("turns") == 3
    work("turns")
    assert done[1] == (QUIET, JobKind.EXTRACT) and not Job.objects.exists()


@pytest.mark.parametrize("concurrency", [1, 2, 5])
def test_long_jobs_never_get_all_of_a_workers_processes(settings, concurrency):
    settings.WORKER_CONCURRENCY = concurrency
    with ExitStack() as stack:
        queues = ["imports", "upkeep"] * (concurrency + 1)
        taken = [stack.enter_context(sibling_at_a_long_job(queue)) for queue in queues]
    assert 0 < sum(taken) < concurrency + 1


@pytest.mark.parametrize(
    ("queue", "kind"), [("imports", JobKind.IMPORT), ("upkeep", JobKind.EXPORT), ("upkeep", JobKind.VERIFY)]
)
def test_a_second_long_job_waits_for_the_slot_while_retention_goes_on(done, queue, kind):
    with sibling_at_a_long_job(queue):
        owe(BUSY, kind)
        owe(BUSY, JobKind.RETAIN)
        work("imports")
        work("upkeep")
        assert done == [(BUSY, JobKind.RETAIN)]
    sweep()
    work(queue)
    assert done[1:] == [(BUSY, kind)]


def test_a_worker_with_no_turns_or_deletions_gives_imports_every_process(done):
    with sibling_at_a_long_job("imports"):
        owe(BUSY, JobKind.IMPORT)
        work("imports", serving=["imports", "upkeep"])
    assert done == [(BUSY, JobKind.IMPORT)]
