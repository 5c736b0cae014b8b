import pytest

from memory.recall.budget import count_tokens
from tests.cast import tables_holding


def test_a_memory_is_found_by_meaning_and_by_a_rare_word(owner):
    for text in ("I play the oboe", "Our staging box is called zq7plinth", "I live in Lisbon"):
        owner.remember(text)
    assert owner.recalled("musical instruments")[0] == "I play the oboe"
    assert owner.recalled("please write a long, friendly poem on autumn and mention zq7plinth")[0].endswith(
        "plinth"
    )
    assert (
        owner.retrieve("Solve the quadratic equation").items()
        >= {"items": [], "context": "", "tokens": 0}.items()
    )


@pytest.mark.parametrize("budget", [0, 1, 30, 60, 300])
def test_the_context_stays_within_the_budget(owner, budget):
    for text in ("I drink tea daily", "I like green tea", "I collect tea pots, " + "and tea cups " * 140):
        owner.remember(text)
    answer = owner.retrieve("tea", token_budget=budget)
    assert count_tokens(answer["context"]) == answer["tokens"] <= budget
    assert all(item["text"] in answer["context"] for item in answer["items"])
    assert budget < 60 or len(answer["items"]) == 2


def test_pins_and_instructions_come_with_every_recall_and_are_outside_the_limit(owner):
    owner.remember("My name is Ada", pinned=True)
    owner.remember("Always answer in British English", type="instruction")
    owner.remember("I drink tea daily")
    owner.remember("I like green tea")
    items = owner.retrieve("tea", limit=1)["items"]
    assert [item["reason"] for item in items] == ["pinned", "instruction", "relevant"]


def test_scopes_decide_what_is_recalled(owner):
    owner.remember("I drink tea")
    owner.remember("Atlas is a tea shop", scope="atlas")
    owner.remember("Borea is a tea blog", scope="borea")
    assert owner.recalled("tea") == ["I drink tea"]
    assert sorted(owner.recalled("tea", scope="atlas")) == ["Atlas is a tea shop", "I drink tea"]
    owner.change_settings(sealed_scopes=["atlas"])
    assert owner.recalled("tea", scope="atlas") == ["Atlas is a tea shop"]


def test_a_recall_leaves_a_trace_but_not_its_query(owner):
    memory = owner.remember("I drink tea")
    answer = owner.retrieve("tea for a quokka", conversation_id="c1", turn_id="t1")
    assert owner.recalled("tea", temporary=True) == []
    (use,) = owner.items(f"/v1/memory/{memory['id']}/uses")
    assert (use["trace_id"], use["conversation_id"], use["turn_id"]) == (answer["trace_id"], "c1", "t1")
    assert tables_holding("quokka") == set()
