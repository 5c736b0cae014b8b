from datetime import timedelta
from uuid import UUID

import pytest
from django.utils import timezone

from memory.lifecycle.forget_many import forget_lot
from memory.lifecycle.gists import gist_of
from memory.models import Conflict, Evidence, Job, Memory
from memory.write.chains import fold_into
from memory.write.conflicts import open_conflict
from tests.cast import reasons, run_jobs, tables_holding


def with_word(person, word):
    (memory,) = (memory for memory in person.items("/v1/memory") if word in memory["text"])
    return memory


def quotes(person, memory):
    return [item["quote"] for item in person.items(f"/v1/memory/{memory['id']}/evidence")]


@pytest.mark.parametrize(
    "rewording",
    [
        "User lives in Lisbon",
        "The user currently resides in Lisbon.",
        "Ada lives in Lisbon",
        "Élodie lives in Lisbon",
        "Lives in Lisbon",
        "User is based in Lisbon and has two cats",
    ],
)
def test_a_model_cannot_reword_a_forgotten_fact_back_in(owner, rewording):
    owner.forget(owner.remember("I live in Lisbon."))
    assert reasons(owner.propose({"text": rewording})) == ["forgotten"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("I live in Lisbon", "I don't live in Lisbon"),
        ("I live in Lisbon", "I lived in Lisbon"),
        ("I live in Lisbon", "My sister lives in Lisbon"),
        ("I prefer tea over coffee", "I prefer coffee over tea"),
        ("I use C", "I use C++"),
    ],
)
def test_another_fact_has_another_gist(one, other):
    assert gist_of(one) != gist_of(other)


def test_forgetting_one_favourite_does_not_refuse_the_next(owner):
    owner.forget({"id": owner.propose({"text": "Python is the user's favourite language"})["accepted"][0]})
    assert owner.propose({"text": "Ruby is the user's favourite language"})["accepted"]


def test_merged_copies_and_conflicts_go_with_their_memory(owner):
    kept, copy = owner.remember("I live in Quillford"), owner.remember("I collect antique clocks")
    owner.remember("I play the oboe")
    with owner.scope():
        rows = {memory.public_id: memory for memory in Memory.objects.all()}
        fold_into(rows.pop(copy["id"]), rows[kept["id"]], actor=owner.caller.actor)
        open_conflict(Conflict.Kind.CONTRADICTION, list(rows.values()), actor=owner.caller.actor)
    owner.forget(kept)
    owner.expect(404, "GET", f"/v1/memory/{copy['id']}")
    assert owner.items("/v1/conflicts") == []
    assert reasons(owner.propose({"text": "User collects antique clocks"})) == ["forgotten"]
    run_jobs()
    assert tables_holding("Quillford") == set()


def test_a_fact_leaves_a_quote_from_another_turn(owner):
    memory = owner.remember("I live in Quillford.")
    said = "I play the oboe and I live in Quillford."
    owner.propose({"text": "User plays the oboe", "quote": said}, user_message=said)
    with owner.scope():
        # Grounding keeps only the clause when it can tell the two apart.
        Evidence.objects.exclude(quote="").update(quote=said)
    owner.forget(memory)
    assert quotes(owner, with_word(owner, "oboe")) == ["I play the oboe and […]"]


def test_a_queued_turn_brings_back_no_clause_of_a_forgotten_memory(owner):
    memory = owner.remember("I live in Lisbon and I work at Quillfeather.")
    turn_id = owner.send("I work at Quillfeather. I'm vegetarian.")
    owner.forget(memory)
    run_jobs()
    assert reasons(owner.turn(turn_id)) == ["forgotten"] and len(owner.texts()) == 1
    assert tables_holding("Quillfeather") == set()


def test_the_forgotten_part_of_a_sentence_leaves_the_quotes_of_what_stays(owner):
    said = "I'm a diabetic carpenter in Quillford."
    texts = ["User is a carpenter", "User lives in Quillford", "User is diabetic"]
    result = owner.propose(*({"text": text, "quote": said} for text in texts), user_message=said)
    assert (len(result["accepted"]) + len(result["pending"])) == 3
    for proposal in owner.items("/v1/proposals"):
        if "diabetic" not in proposal["text"]:
            owner.expect(201, "POST", f"/v1/proposals/{proposal['id']}/confirm")

    owner.forget(with_word(owner, "Quillford"))
    (quote,) = filter(None, quotes(owner, with_word(owner, "carpenter")))
    assert "carpenter" in quote and "Quillford" not in quote
    run_jobs()
    assert len(owner.items("/v1/proposals")) == 1 and tables_holding("Quillford") == set()


def test_a_rejected_proposal_leaves_the_quote_of_its_neighbour(owner):
    said = "I'm a carpenter in Quillford."
    owner.propose(
        {"text": "User is a carpenter", "quote": said},
        {"text": "User lives in Quillford", "quote": said, "origin": "document"},
        user_message=said,
    )
    (proposal,) = owner.items("/v1/proposals")
    assert owner.post(f"/v1/proposals/{proposal['id']}/reject").status_code < 300
    assert owner.texts() == ["User is a carpenter"] and tables_holding("Quillford") == set()


def test_a_later_quote_is_stored_without_the_forgotten_clause(owner):
    owner.forget(owner.remember("I live in Quillford."))
    said = "I live in Quillford and I play the oboe."
    owner.propose({"text": "User plays the oboe", "quote": said}, user_message=said)
    owner.say(said)
    assert owner.texts() and tables_holding("Quillford") == set()


def test_deleting_a_conversation_forgets_what_it_alone_supported(owner, colleague):
    owner.say("I live in Quillford. I'm vegetarian. I have asthma.", conversation_id="a/1")
    owner.say("I'm vegetarian.", conversation_id="b")
    colleague.say("I play the oboe.", conversation_id="a/1")
    queued = owner.send("I work at Quillfeather.", conversation_id="a/1")

    owner.expect(204, "DELETE", "/v1/conversations/a/1")
    (kept,) = owner.items("/v1/memory")
    assert "vegetarian" in kept["text"] and len(kept["source_turn_ids"]) == 1
    run_jobs()
    assert owner.turn(queued)["status"] == "skipped" and len(colleague.texts()) == 1
    assert tables_holding("Quillf") == tables_holding("asthma") == set()


def test_a_deleted_conversation_refuses_its_old_turns_and_takes_new_ones(owner):
    owner.say("I'm vegetarian.", turn_id="t1")
    owner.expect(204, "DELETE", "/v1/conversations/chat-1")
    before = (timezone.now() - timedelta(minutes=1)).isoformat()
    assert owner.say("I live in Quillford.", occurred_at=before)["status"] == "skipped"
    assert reasons(owner.propose({"text": "User lives in Quillford"}, turn_id="t1")) == ["forgotten"]
    assert len(owner.say("I play the oboe.")["accepted"]) == 1


def test_an_edited_memory_outlives_its_conversation_without_the_old_words(owner):
    owner.say("I live in Quillford.")
    memory = with_word(owner, "Quillford")
    owner.expect(200, "PATCH", f"/v1/memory/{memory['id']}", {"text": "I live in Porto."})
    owner.expect(204, "DELETE", "/v1/conversations/chat-1")
    assert owner.texts() == ["I live in Porto."] and tables_holding("Quillford") == set()


def test_a_scoped_token_deletes_only_its_part_of_a_conversation(owner):
    owner.say("I'm vegetarian.")
    owner.say("I play the oboe.", scope="band")
    owner.token(scope="band").expect(204, "DELETE", "/v1/conversations/chat-1")
    owner.token(agent=True).expect(403, "DELETE", "/v1/conversations/chat-1")
    assert ["vegetarian" in text for text in owner.texts()] == [True]


def test_a_lot_goes_with_one_job_and_closes_the_chain_over_it(owner):
    porto, ghent, oslo, lima = (
        owner.remember(text)
        for text in ("I live in Porto", "I moved to Ghent", "I moved to Oslo", "I moved to Lima")
    )
    run_jobs()
    forget_lot(owner.caller, [UUID(memory["id"][4:]) for memory in (ghent, oslo)])

    assert Job.objects.filter(kind="purge").count() == 1
    run_jobs()
    assert tables_holding("ghent") == tables_holding("oslo") == set()
    with owner.scope():
        assert Memory.objects.get(text=porto["text"]).superseded_by == UUID(lima["id"][4:])


def test_memories_that_are_merged_into_each_other_are_both_forgotten(owner):
    first, _ = owner.remember("I keep bees."), owner.remember("I own a quokka.")
    with owner.scope():
        one, other = Memory.objects.all()
        for copy, kept in ((one, other), (other, one)):
            Memory.objects.filter(id=copy.id).update(merged_into=kept)
    owner.forget(first)
    run_jobs()
    assert tables_holding("bees") == tables_holding("quokka") == set()
