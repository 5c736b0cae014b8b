from datetime import UTC, datetime, timedelta
from uuid import UUID

import pytest
from django.utils import timezone

from memory.models import Conflict, Memory, Trace
from memory.recall import census
from memory.recall.budget import count_tokens
from memory.recall.index import index
from memory.recall.retrieve import retrieve, search_memories


def plant(person, *texts, **fields):
    """Put memories in as they are, past the gate and the curator."""
    if not person.texts():
        person.remember("My locker is number 41")
    with person.scope():
        planted = []
        for text in texts:
            memory = Memory.objects.get(text="My locker is number 41")
            for name, value in {"id": None, "text": text, "last_used_on": None, **fields}.items():
                setattr(memory, name, value)
            index(memory)
            memory.save(force_insert=True)
            planted.append(memory)
        return planted


def outcomes(person, query, **options):
    recall = retrieve(person.caller, query, **options)
    with person.scope():
        texts = dict(Memory.objects.values_list("id", "text"))
        assert len(Trace.objects.get(id=recall.trace_id).candidates) == len(recall.weighed)
    return {texts[each.id]: each.outcome for each in recall.weighed}


def test_a_request_finds_what_bears_on_it_and_a_general_question_finds_nothing(owner):
    plant(owner, "I have a nut allergy", "My left knee is injured", "I drive a Skoda")
    assert owner.recalled("Could you suggest a snack?") == ["I have a nut allergy"]
    assert owner.recalled("Put together a gym programme")[0] == "My left knee is injured"
    assert owner.recalled("Why did the Western Roman Empire fall?") == []


def test_emoji_are_not_taken_for_whatever_else_the_model_cannot_read(owner):
    plant(owner, "我喜欢喝咖啡", "ฉันแพ้ถั่ว", "I love 🐶", "I have a nut allergy")
    for query in ("👍", "❤️", ":)", "ok 👍 👍", "sounds good 🎉"):
        assert owner.recalled(query) == [], query
    assert owner.recalled("Could you suggest a snack? 🍿")[0] == "I have a nut allergy"


def mentions_of_oslo(count):
    verbs = ["repaired", "painted", "photographed", "sold", "borrowed", "sketched"]
    things = ["lamp", "bicycle", "violin", "ladder", "mirror", "carpet", "clock", "printer"]
    return [f"I once {verb} a {thing} in Oslo" for verb in verbs for thing in things][:count]


@pytest.mark.parametrize("mentions", [12, 48])
def test_memories_that_share_a_word_leave_the_last_place_to_the_topic(owner, mentions):
    plant(owner, *mentions_of_oslo(mentions), "I have a nut allergy", "My left knee is injured")
    for query, last in (
        ("Suggest a snack to buy in Oslo", "I have a nut allergy"),
        ("Plan a workout for my week in Oslo", "My left knee is injured"),
    ):
        *others, got = owner.recalled(query)
        assert (got, len(others)) == (last, 7)
        assert all("Oslo" in text for text in others)


def test_the_place_for_the_topic_is_within_the_bounds_of_the_recall(owner):
    plant(owner, *mentions_of_oslo(48))
    plant(owner, "I have a nut allergy", scope="another")
    plant(owner, "I am vegan", forgotten_at=timezone.now())
    got = owner.recalled("Suggest a snack to buy in Oslo")
    assert len(got) == 8 and all("Oslo" in text for text in got)


def test_a_rare_word_outweighs_a_common_one(owner):
    plant(owner, *(f"Invoice {n} is paid" for n in range(40)), "The ledger is paid")
    assert owner.recalled("invoice ledger")[0] == "The ledger is paid"


def test_a_rare_word_is_found_in_the_middle_of_a_long_query(owner):
    plant(owner, "Our staging box is called zq7plinth")
    filler = [f"{first}{second}" for first in range(10, 25) for second in range(10)]
    query = " ".join([*filler[:75], "zq7plinth", *filler[75:]])
    assert "Our staging box is called zq7plinth" in owner.recalled(query)


@pytest.mark.parametrize(
    ("wanted", "other", "query", "unrelated"),
    [
        ("我对花生过敏", "我住在上海", "我可以吃花生吗？", "地球到月亮有多远？"),
        ("我养了一只猫", "我住在上海", "猫叫什么名字", "量子力学是什么"),
        (
            "毎朝コーヒーを飲みます",
            "私は東京に住んでいます",
            "おすすめのコーヒーは？",
            "光の速さを教えてください",
        ),
        (
            "У меня аллергия на орехи",
            "Я живу в Казани",
            "Можно мне торт с орехами?",
            "Сколько спутников у Юпитера?",
        ),
    ],
)
def test_other_scripts_are_matched_by_their_words(owner, wanted, other, query, unrelated):
    plant(owner, wanted, other)
    assert owner.recalled(query) == [wanted]
    assert owner.recalled(unrelated) == []


@pytest.mark.parametrize("worse", [{"stated_at": datetime(2020, 1, 1, tzinfo=UTC)}, {"confidence": 0.6}])
@pytest.mark.parametrize("rooms", [("12", "14"), ("14", "12")])
def test_the_newer_and_surer_of_two_like_memories_comes_first(owner, worse, rooms):
    plant(owner, f"The tea urn is in room {rooms[0]}")
    plant(owner, f"The tea urn is in room {rooms[1]}", **worse)
    assert owner.recalled("where is the tea urn?")[0].endswith(rooms[0])


def test_near_duplicates_collapse_but_different_facts_do_not(owner):
    plant(owner, "I like green tea", "I do like green tea.", "I do not like green tea")
    found = outcomes(owner, "green tea")
    assert sorted([found["I like green tea"], found["I do like green tea."]]) == ["duplicate", "relevant"]
    assert found["I do not like green tea"] == "relevant"


def test_the_trace_says_why_each_candidate_was_left_out(owner):
    long = "Tea, tea, tea: " + "I drink tea and more tea " * 30
    plant(owner, long, "I drink tea", "I bought a kettle for making herbal tea")
    assert outcomes(owner, "drink tea", token_budget=60) == {
        long: "over_budget",
        "I drink tea": "relevant",
        "I bought a kettle for making herbal tea": "relevant",
        "My locker is number 41": "unrelated",
    }
    assert outcomes(owner, "drink tea", limit=1)["I bought a kettle for making herbal tea"] == "over_limit"


def test_a_short_memory_comes_though_many_long_ones_outrank_it(owner):
    plant(owner, *(f"Oolong tea note {n}. " + "Oolong tea. " * 30 for n in range(30)), "I own a teapot")
    assert owner.recalled("oolong tea", token_budget=60) == ["I own a teapot"]


def test_pins_take_at_most_a_third_of_the_budget(owner):
    plant(owner, *(f"Gate {n} opens with a brass handle" for n in range(30)), pinned=True)
    answer = owner.retrieve("Who painted the Sistine Chapel?", token_budget=300)
    assert {item["reason"] for item in answer["items"]} == {"pinned"}
    assert 85 < answer["tokens"] == count_tokens(answer["context"]) <= 100


def test_a_lines_cost_follows_an_edit_and_is_counted_where_none_is_stored(owner):
    def counted():
        answer = owner.retrieve("tea")
        assert answer["tokens"] == count_tokens(answer["context"])
        return answer["tokens"]

    memory = owner.remember("I drink tea")
    short = counted()
    owner.expect(200, "PATCH", f"/v1/memory/{memory['id']}", {"text": "I drink <b>tea</b> in Zürich"})
    assert (long := counted()) > short > 0
    with owner.scope():
        assert Memory.objects.exclude(line_tokens=None).update(line_tokens=None) == 1
    assert counted() == long


def test_a_russian_pin_fits_the_default_budget(owner):
    text = (
        "Пожалуйста, всегда отвечай мне по-русски, коротко и без лишних вступлений, я очень ценю своё время"
    )
    plant(owner, text, pinned=True)
    assert owner.recalled("What is seven times eight?") == [text]


def test_both_sides_of_an_open_conflict_are_recalled_with_their_dates(owner):
    (old,) = plant(owner, "I play the oboe", stated_at=datetime(2024, 3, 3, tzinfo=UTC))
    (new,) = plant(owner, "All that is behind me now", stated_at=datetime(2025, 5, 6, tzinfo=UTC))
    with owner.scope():
        Conflict.objects.create(kind=Conflict.Kind.CONTRADICTION, members=[old.id, new.id])
    assert owner.retrieve("oboe")["context"].splitlines()[1:] == [
        "- All that is behind me now (said on 2025-05-06)",
        "- I play the oboe (said on 2024-03-03)",
    ]
    owner.forget({"id": new.public_id})
    assert owner.retrieve("oboe")["context"].splitlines()[1:] == ["- I play the oboe"]


def test_a_recall_records_the_day_of_use_of_what_it_served(owner):
    today = timezone.now().date()
    plant(owner, "I play the oboe", last_used_on=today - timedelta(days=3))
    owner.retrieve("oboe")
    with owner.scope():
        used = dict(Memory.objects.values_list("text", "last_used_on"))
    assert used == {"I play the oboe": today, "My locker is number 41": None}


def test_a_persons_search_finds_every_match(owner):
    planted = plant(owner, *(f"Invoice {n} is paid" for n in range(40)))
    with owner.scope():
        assert set(search_memories(Memory.objects.all(), "invoices")) == {memory.id for memory in planted}


def test_a_sample_of_a_large_store_still_finds_a_rare_word_and_every_pin(owner, monkeypatch):
    monkeypatch.setattr(census, "SAMPLE", 10)
    plant(owner, *(f"Invoice {n} is paid" for n in range(60)))
    last_ids = [UUID(int=2**128 - number) for number in (1, 2)]
    plant(owner, "The ledger is paid", id=last_ids[0])
    plant(owner, "I am left-handed", id=last_ids[1], pinned=True)
    assert owner.recalled("invoice ledger")[:2] == ["I am left-handed", "The ledger is paid"]


def test_a_word_that_the_sample_lacks_is_still_the_rarest(owner, monkeypatch):
    monkeypatch.setattr(census, "SAMPLE", 10)
    plant(owner, *(f"Invoice {n} is paid" for n in range(20)))
    plant(owner, "The ledger is paid", id=UUID(int=2**128 - 1))
    with owner.scope():
        counted = census.ask_for_census(["invoic", "ledger"], None, whole=False)()
    assert counted.best_weight == counted.corpus.rarity("ledger") > 5 * counted.corpus.rarity("invoic")
