"""Whatever stops an import, nothing is doubled and no file stays."""

from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from accounts.models import Principal
from accounts.people import shut_out
from memory.lifecycle.files import files_of
from memory.lifecycle.tidy import enqueue_due_tidying
from memory.models import Import, Job
from memory.transfer import admission, job, staging, uploads
from tests.cast import run_jobs, tables_holding
from tests.imports.steps import FACTS, bring, history, one_shift, post_file, report, rows_of, send


class Killed(BaseException):
    """Nothing catches it, as nothing runs after a kill."""


def kill_at(monkeypatch, module, name, call):
    """The worker dies just after the function's nth call."""
    real, calls = getattr(module, name), []

    def dying(*arguments):
        calls.append(result := real(*arguments))
        if len(calls) == call:
            raise Killed
        return result

    monkeypatch.setattr(module, name, dying)


@pytest.mark.parametrize(
    ("module", "name", "call"),
    [(uploads, "save", 2), (staging, "drop_used", 2), (admission, "write", 4), (job, "_write", 1)],
    ids=["while saving parts", "between parts", "inside a batch", "after a batch"],
)
def test_a_killed_import_resumes_and_doubles_nothing(owner, colleague, monkeypatch, module, name, call):
    monkeypatch.setattr(staging, "ITEMS_A_PART", 2)
    content = history(*FACTS, "I have asthma.")
    whole, path = bring(colleague, content), send(owner, content)
    kill_at(monkeypatch, module, name, call)
    with pytest.raises(Killed):
        run_jobs()
    assert report(owner, path)["status"] == "running"
    Job.objects.update(run_after=timezone.now())
    run_jobs()

    same = ("status", "results", "refused", "tokens", "tokens_kept", "user_messages")
    assert [report(owner, path)[key] for key in same] == [whole[key] for key in same]
    assert list(map(len, rows_of(owner)[0])) == list(map(len, rows_of(colleague)[0])) == [1, 5, 4]
    assert files_of(owner.id) == []


def brief_pause(person, path):
    person.change_settings(paused=True)
    person.change_settings(paused=False)


def lose_files(person, path):
    for name in files_of(person.id):
        default_storage.delete(name)


def let_a_day_pass(person, path):
    with person.scope():
        Import.objects.update(created_at=timezone.now() - timedelta(days=1))
    Principal.objects.update(tidy_at=timezone.now())
    Job.objects.update(run_after=timezone.now() + timedelta(hours=1))
    enqueue_due_tidying()


def policy(**rules):
    return lambda person, path: person.company.admin().expect(200, "PATCH", "/v1/admin/policy", rules)


STOPS = {
    "cancelled": lambda person, path: person.expect(200, "POST", f"{path}/cancel"),
    "paused": brief_pause,
    "memory_off": policy(enabled=False),
    "blocked_channel": policy(allowed_channels=["chat"]),
    "store_full": policy(max_memories=1),
    "deactivated": lambda person, path: shut_out(person.id, actor=person.company.operator),
    "internal_error": lambda person, path: Job.objects.update(attempts=6),
    "upload_lost": lose_files,
    "expired": let_a_day_pass,
}


@pytest.mark.parametrize("code", STOPS)
def test_an_import_that_is_stopped_halfway_says_why_and_keeps_no_file(owner, one_batch_a_shift, code):
    path = send(owner, history(*FACTS))
    one_shift()
    assert 0 < report(owner, path)["progress"] < 100 and files_of(owner.id)
    STOPS[code](owner, path)
    run_jobs()

    found = report(owner, path)
    assert (found["status"], found["code"], found["results"]["memories"]) == ("failed", code, 1)
    assert found["detail"] and files_of(owner.id) == [] and tables_holding("nurse") == set()


def test_the_rest_of_a_stopped_import_comes_with_the_next(owner):
    policy(max_memories=1)(owner, None)
    assert bring(owner, history(*FACTS))["code"] == "store_full"
    policy(max_memories=None)(owner, None)
    assert bring(owner, history(*FACTS))["results"]["memories"] == 3


def test_an_erasure_takes_a_running_import_along(owner, one_batch_a_shift):
    path = send(owner, history(*FACTS))
    one_shift()
    erasure = owner.expect(202, "POST", "/v1/erasures")["id"]
    assert owner.get(path).status_code == 404 and post_file(owner, "I like tea").status_code == 409
    Job.objects.filter(kind="import").delete()
    run_jobs()
    assert owner.expect(200, "GET", f"/v1/erasures/{erasure}")["counts"]["files"] == 1
    assert files_of(owner.id) == [] and tables_holding("vegetarian") == set()


def test_one_persons_imports_run_in_turn(owner, one_batch_a_shift):
    first, second = send(owner, history(*FACTS)), send(owner, history(*FACTS))
    assert Job.objects.filter(kind="import").count() == 1
    run_jobs()
    assert [report(owner, path)["results"]["memories"] for path in (first, second)] == [4, 0]
