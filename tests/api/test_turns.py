import pytest
from django.utils import timezone

from memory.jobs import queue, runner
from memory.models import Job
from memory.write import extraction
from memsteward.logs import TextlessFormatter
from tenancy import redis
from tests.cast import reasons, run_jobs, tables_holding


def test_a_turn_becomes_memories_with_their_quotes(owner):
    result = owner.say("I'm vegetarian and I live in Lisbon. Any dinner ideas?", turn_id="t/1")

    assert (result["status"], len(result["accepted"])) == ("done", 2)
    assert owner.texts() == ["I live in Lisbon", "I'm vegetarian"]
    best = owner.retrieve("where do I live?")["items"][0]
    assert (best["text"], best["source"], best["source_turn_ids"]) == (
        "I live in Lisbon",
        "extracted",
        ["t/1"],
    )
    (evidence,) = owner.items(f"/v1/memory/{best['id']}/evidence")
    assert (evidence["quote"], evidence["turn_id"], evidence["channel"]) == (
        "I live in Lisbon",
        "t/1",
        "chat",
    )
    assert set(evidence["decision"]["checks"].values()) == {"pass"}


def test_only_the_backing_clauses_outlive_extraction(owner):
    owner.send("I live in Lisbon. What is a quokka?")
    assert tables_holding("quokka") == {"memory_turn"}
    run_jobs()
    assert tables_holding("quokka") == set()


def test_what_the_assistant_guesses_is_not_stored(owner):
    messages = [
        {"role": "assistant", "content": "You must be a nurse"},
        {"role": "user", "content": "What is 2+2?"},
    ]
    result = owner.say(messages=messages)
    assert (result["accepted"], result["pending"], owner.texts()) == ([], [], [])
    assert result["tokens"]["received"] > result["tokens"]["counted"] > 0


@pytest.mark.parametrize("role", ["assistant", "system", "developer", "tool", "retrieved"])
def test_other_roles_are_dropped_at_the_door(owner, role):
    owner.send(messages=[{"role": role, "content": "I own a quokka"}, {"role": "user", "content": "hello"}])
    assert tables_holding("quokka") == set()


def test_only_text_parts_of_a_user_message_count(owner):
    parts = [{"type": "text", "text": "I live in Lisbon"}, {"type": "file", "text": "I own a quokka"}]
    owner.say(
        messages=[
            {"role": "user", "content": parts},
            {"role": "assistant", "content": None, "tool_calls": []},
        ]
    )
    assert owner.texts() == ["I live in Lisbon"]


def test_a_secret_is_masked_before_the_turn_is_stored(owner):
    turn_id = owner.send("My password is Quokka7!x. I live in Lisbon.")
    assert tables_holding("quokka") == set()
    run_jobs()
    assert (reasons(owner.turn(turn_id)), owner.texts()) == (["secret"], ["I live in Lisbon"])


def test_sending_a_turn_again_changes_nothing(owner):
    first = owner.say("I live in Lisbon", turn_id="t1")
    assert owner.say("I play the oboe", turn_id="t1") == first
    assert owner.texts() == ["I live in Lisbon"]


def test_a_repeated_fact_adds_evidence_to_one_memory(owner):
    owner.say("I'm a vegetarian", turn_id="t1")
    assert reasons(owner.say("i am vegetarian!", turn_id="t2")) == ["duplicate"]
    (memory,) = owner.items("/v1/memory")
    assert memory["source_turn_ids"] == ["t1", "t2"]


def test_a_temporary_turn_is_skipped(owner):
    assert owner.say("I own a quokka", temporary=True)["status"] == "skipped"
    assert tables_holding("quokka") == set()


def test_a_conversation_can_only_infer_so_much_in_an_hour(owner, settings):
    settings.INFERRED_WRITES_PER_HOUR = 1
    assert reasons(owner.say("I live in Lisbon. I play the oboe.")) == ["rate_limited"]
    assert owner.say("Remember that I own a kayak")["accepted"]
    assert owner.say("I play the oboe", conversation_id="another")["accepted"]


def test_the_sweep_resends_what_redis_lost_and_only_once(owner):
    owner.send("I live in Lisbon")
    assert redis.client().delete("turns") == 1
    for _ in range(2):
        queue.sweep()
        assert redis.client().llen("turns") == 1


def test_a_turn_that_always_fails_is_parked_and_logs_no_text(owner, monkeypatch, caplog):
    def broken(turn):
        raise ValueError(turn.user_messages)

    monkeypatch.setattr(extraction, "candidates_of", broken)
    turn_id = owner.send("I own a quokka")
    for _ in range(runner.MAX_ATTEMPTS + 1):
        assert owner.turn(turn_id)["status"] == "queued"
        Job.objects.update(run_after=timezone.now())
        run_jobs()

    assert owner.turn(turn_id)["status"] == "failed"
    assert Job.objects.get().last_error == "ValueError"
    logged = "".join(map(TextlessFormatter().format, caplog.records))
    assert "ValueError" in logged and "quokka" not in logged
