"""A job that always fails is parked, seen by staff, and in nobody's way."""

from django.utils import timezone

from accounts.models import Role
from memory.jobs import runner
from memory.jobs.queue import JobKind
from memory.models import Job
from tests.cast import run_jobs
from tests.console.visitors import signed_in, user_link


def fail_until_parked(monkeypatch, person, *, give_up=None):
    with monkeypatch.context() as patch:
        handler = runner.HANDLERS[JobKind.EXTRACT]
        broken = handler._replace(run=lambda job: 1 / 0, give_up=give_up or handler.give_up)
        patch.setitem(runner.HANDLERS, JobKind.EXTRACT, broken)
        turn_id = person.send("I live in Lisbon.")
        for _ in range(runner.MAX_ATTEMPTS + 1):
            Job.objects.update(run_after=timezone.now())
            run_jobs()
    return turn_id


def test_a_parked_job_blocks_nothing_and_only_its_own_admin_can_retry_it(
    company, owner, outsider, monkeypatch
):
    turn_id, admin = fail_until_parked(monkeypatch, owner), company.admin()
    assert owner.turn(turn_id)["status"] == "failed"
    assert owner.say("I work as a nurse.")["status"] == "done"
    (job,) = admin.items("/v1/admin/jobs")
    assert (job["kind"], job["attempts"], job["last_error"]) == ("extract", 6, "ZeroDivisionError")

    retry, stranger = f"/v1/admin/jobs/{job['id']}/retry", outsider.company.admin()
    assert stranger.items("/v1/admin/jobs") == []
    stranger.expect(404, "POST", retry)
    company.admin([Role.AUDITOR]).expect(403, "POST", retry)
    owner.expect(403, "GET", "/v1/admin/jobs")

    admin.expect(202, "POST", retry)
    run_jobs()
    assert owner.turn(turn_id)["status"] == "done" and admin.items("/v1/admin/jobs") == []


def test_the_page_shows_a_job_that_could_not_even_give_up_and_retries_it(owner, monkeypatch):
    turn_id = fail_until_parked(monkeypatch, owner, give_up=lambda job: 1 / 0)
    console = signed_in(user_link(owner, roles=[Role.ADMIN]))
    assert "Reading a chat turn" in console.get("/admin/jobs").text
    assert "No job is parked" in console.fill("/admin/jobs").text
    run_jobs()
    assert owner.turn(turn_id)["status"] == "done"
