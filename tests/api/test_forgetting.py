from datetime import timedelta

from django.utils import timezone

from accounts.models import Principal
from memory.lifecycle.tidy import enqueue_due_tidying
from memory.models import IdempotentReply, Job, Proposal, Tombstone, Trace, Turn
from tests.cast import reasons, run_jobs, tables_holding


def test_a_delete_holds_while_workers_are_stopped(owner):
    memory = owner.remember("I own a quokka", pinned=True)
    owner.forget(memory)

    assert Job.objects.filter(kind="purge").exists()
    assert (owner.recalled("quokka"), owner.texts()) == ([], [])
    for route in ("", "/history", "/evidence", "/uses"):
        owner.expect(404, "GET", f"/v1/memory/{memory['id']}{route}")


def test_the_worker_removes_every_version_and_quote(owner):
    (memory_id,) = owner.say("I own a quokka")["accepted"]
    owner.expect(200, "PATCH", f"/v1/memory/{memory_id}", {"text": "I own two quokkas"})
    owner.forget({"id": memory_id})
    assert tables_holding("quokka")
    run_jobs()
    assert tables_holding("quokka") == set()
    with owner.scope():
        assert Tombstone.objects.get().purged_at is not None


def test_no_version_comes_back_by_inference(owner):
    memory = owner.remember("I live in Porto")
    owner.expect(200, "PATCH", f"/v1/memory/{memory['id']}", {"text": "I live in Oslo"})
    owner.forget(memory)
    assert reasons(owner.say("i live in porto. I live in Oslo!")) == ["forgotten", "forgotten"]
    assert reasons(owner.propose({"text": "I live in Oslo"})) == ["forgotten"]
    owner.remember("I live in Oslo")


def test_remember_that_brings_it_back_only_if_said_after_the_delete(owner):
    memory = owner.remember("I live in Porto")
    queued = owner.send("Remember that I live in Porto")
    owner.forget(memory)
    run_jobs()
    assert reasons(owner.turn(queued)) == ["forgotten"]
    assert owner.say("Remember that I live in Porto")["accepted"]


def test_short_lived_rows_go_when_their_time_is_up(owner, monkeypatch):
    owner.say("I have asthma")
    owner.post("/v1/memory", {"text": "I like jazz"}, headers={"Idempotency-Key": "k"})
    owner.retrieve("music")
    unread = owner.send("I own a quokka")
    Job.objects.all().delete()
    start = timezone.now()

    def left_after(days):
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(days=days))
        enqueue_due_tidying()
        run_jobs()
        assert Principal.objects.get().tidy_at > timezone.now()
        with owner.scope():
            texts = Turn.objects.filter(user_messages__isnull=False)
            return [rows.count() for rows in (texts, IdempotentReply.objects, Proposal.stored, Trace.objects)]

    assert left_after(0.5) == [1, 1, 1, 1]
    assert left_after(1) == [0, 0, 1, 1]
    assert left_after(31) == [0, 0, 0, 1]
    assert left_after(92) == [0, 0, 0, 0]
    assert owner.turn(unread)["status"] == "failed"
    assert tables_holding("asthma") == tables_holding("quokka") == set()


def test_a_model_cannot_bring_it_back_in_other_words(owner):
    owner.forget({"id": owner.say("I live in Lisbon")["accepted"][0]})
    result = owner.propose({"text": "User resides in Lisbon"}, user_message="I live in Lisbon")
    assert reasons(result) == ["forgotten"]
