from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest

from memory.models import Memory
from memory.write.chains import fold_into
from tests.cast import reasons, run_jobs

MOVES = ["I live in Porto", "I moved to Ghent", "I moved to Oslo"]


def day(number):
    return (datetime(2024, 3, 1, tzinfo=UTC) + timedelta(days=number)).isoformat()


def history(person, memory):
    return [item["text"] for item in person.items(f"/v1/memory/{memory['id']}/history")]


def only_memory(person):
    [memory] = person.items("/v1/memory")
    return memory


@pytest.mark.parametrize("arrival", list(permutations(range(3))))
def test_the_last_move_stands_in_whatever_order_the_turns_arrive(owner, arrival):
    for number in arrival:
        owner.say(MOVES[number], occurred_at=day(number))
    assert owner.texts() == owner.recalled("Where do I live?") == ["I moved to Oslo"]
    assert history(owner, only_memory(owner)) == MOVES
    texts = {memory["id"]: memory["text"] for memory in owner.items("/v1/memory?status=superseded")}
    links = {
        each["text"]: texts.get(each["superseded_by"]) for each in owner.items("/v1/memory?status=superseded")
    }
    assert links == {"I live in Porto": "I moved to Ghent", "I moved to Ghent": None}
    assert owner.items("/v1/conflicts") == []


def test_the_chain_can_be_read_a_page_at_a_time(owner):
    for number in (2, 0, 1):
        owner.say(MOVES[number], occurred_at=day(number))
    url, texts = f"/v1/memory/{only_memory(owner)['id']}/history?limit=1", []
    while url:
        page = owner.expect(200, "GET", url)
        url, texts = page["next"], texts + [item["text"] for item in page["items"]]
    assert texts == MOVES


def test_facts_that_can_all_be_true_stay(owner):
    facts = ["I live in Porto", "I speak Czech", "I speak Dutch", "My sister lives in Lima"]
    for fact in facts:
        owner.say(fact)
    assert owner.texts() == sorted(facts)
    assert owner.items("/v1/conflicts") == []


def test_moving_back_makes_a_third_link(owner):
    for text in ("I live in Porto", "I live in Oslo", "I live in Porto"):
        owner.remember(text)
    assert history(owner, only_memory(owner)) == ["I live in Porto", "I live in Oslo", "I live in Porto"]


def test_a_late_repeat_of_a_replaced_fact_only_adds_evidence(owner):
    owner.say("I live in Porto", occurred_at=day(0))
    owner.say("I moved to Oslo", occurred_at=day(2))
    assert reasons(owner.say("I live in Porto", occurred_at=day(1))) == ["duplicate"]
    assert owner.texts() == ["I moved to Oslo"]
    [porto] = owner.items("/v1/memory?status=superseded")
    assert len(porto["source_turn_ids"]) == 2


def test_a_corrected_wording_does_not_come_back(owner):
    turn = owner.say("I like jazz", occurred_at=day(0))
    owner.expect(200, "PATCH", f"/v1/memory/{turn['accepted'][0]}", {"text": "I like blues"})
    owner.say("I like jazz", occurred_at=day(1))
    owner.propose({"text": "I like jazz"}, turn_id=turn["turn_id"], user_message="I like jazz")
    assert owner.texts() == ["I like blues"]


def test_scopes_are_never_crossed(owner):
    owner.remember("I live in Porto")
    owner.remember("I moved to Oslo", scope="novel")
    owner.remember("My home is in Porto", scope="travel")
    assert len(owner.texts()) == 3
    assert owner.items("/v1/conflicts") == []


def test_forgetting_a_link_closes_the_chain_and_revives_nothing(owner):
    porto, ghent, oslo = map(owner.remember, MOVES)
    owner.forget(ghent)
    assert history(owner, oslo) == ["I live in Porto", "I moved to Oslo"]
    owner.forget(oslo)
    run_jobs()
    assert owner.texts() == []
    assert owner.expect(200, "GET", f"/v1/memory/{porto['id']}")["superseded_by"] is None
    assert owner.expect(200, "POST", f"/v1/memory/{porto['id']}/restore")["status"] == "active"


def test_an_edit_replaces_what_it_contradicts(owner):
    owner.remember("I live in Porto")
    other = owner.remember("I like jazz")
    owner.expect(200, "PATCH", f"/v1/memory/{other['id']}", {"text": "I live in Oslo"})
    assert owner.texts() == ["I live in Oslo"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I live in Porto and work at a bakery", {"text": "I moved to Oslo"}),
        ("I live in Porto", {"text": "I live in Oslo", "expires_at": "2999-01-01T00:00:00Z"}),
    ],
)
def test_a_replacement_that_would_lose_something_asks_instead(owner, old, new):
    owner.remember(old)
    owner.remember(**new)
    assert len(owner.texts()) == 2
    assert len(owner.items("/v1/conflicts")) == 1


def test_a_rewording_merges_with_its_evidence_and_can_be_taken_back(owner):
    first, second = owner.say("I work as a pharmacist"), owner.say("I'm a pharmacist")
    assert reasons(second) == ["duplicate"]
    assert only_memory(owner)["source_turn_ids"] == [first["turn_id"], second["turn_id"]]
    [copy] = owner.items("/v1/memory?status=superseded")
    assert copy["merged_into"] == first["accepted"][0]

    owner.expect(200, "POST", f"/v1/memory/{copy['id']}/restore")
    assert sorted(memory["source_turn_ids"] for memory in owner.items("/v1/memory")) == sorted(
        [[first["turn_id"]], [second["turn_id"]]]
    )


def test_a_rewording_is_kept_once_and_forgotten_with_its_memory(owner):
    memory = owner.remember("I'm allergic to shellfish")
    for _ in range(2):
        assert (
            owner.expect(200, "POST", "/v1/memory", {"text": "I have a shellfish allergy"})["id"]
            == memory["id"]
        )
    assert len(owner.texts("status=superseded")) == 1
    owner.forget(memory)
    assert owner.texts("status=superseded") == []


@pytest.mark.parametrize(
    "template",
    [
        "I own guitar number {n}",
        "My locker at gym {n} is blue",
        "I have met {name}",
        "{name} lives in Lima",
        "My friend is {name}",
    ],
)
def test_facts_from_one_template_all_stay(owner, template):
    for n, name in enumerate(["Ana", "Anna", "Bo", "Kim", "Noor"]):
        owner.remember(template.format(n=n, name=name))
    assert len(owner.texts()) == 5
    assert owner.items("/v1/conflicts") == []


def test_two_memories_are_never_merged_into_each_other(owner):
    for text in ("I keep bees", "I play chess"):
        owner.remember(text)
    with owner.scope():
        first, second = Memory.objects.order_by("created_at")
        fold_into(Memory.objects.get(id=second.id), first, actor=owner.caller.actor)
        for kept in (second, first):
            with pytest.raises(ValueError, match="active"):
                fold_into(first, kept, actor=owner.caller.actor)
    assert owner.texts() == ["I keep bees"]
