from uuid import UUID

from django.utils import timezone

from accounts.models import Organisation
from memory.models import Memory
from tests.mem0_api.calls import ADA, keep, listed, refused, texts

JAZZ, BIKE, VEGAN = "I like jazz", "I own a bike", "I am vegan"
NOT_ONE_PERSON = [
    {},
    {"agent_id": "tutor"},
    *({"user_id": value} for value in ("*", "", " ", None, 7, ["ada"], {"ne": "ada"}, {"in": ["ada", "bo"]})),
    {"user_id": {"eq": "ada", "ne": "bo"}},
    {"OR": [ADA, {"user_id": "bo"}]},
    {"OR": [ADA, {"agent_id": "tutor"}]},
    {"AND": [ADA, {"user_id": "bo"}]},
    {"NOT": [ADA]},
    {"AND": []},
    "ada",
]


def test_a_filter_that_is_not_one_person_is_never_everyone(client, owner):
    keep(client, JAZZ, agent_id="tutor")
    calls = (client.get_all, client.delete_all, lambda **options: client.search("jazz", **options))
    for call in calls:
        for filters in (None, *NOT_ONE_PERSON):
            with refused(400):
                call(filters=filters)
    for entities in ({}, {"user_id": "*"}, {"agent_id": "tutor"}, {**ADA, "filters": {"user_id": "bo"}}):
        with refused(400):
            client.add(BIKE, **entities)
        with refused(400):
            client.delete_all(**entities)
    for query in (
        "user_id=bo&user_id=ada",
        "filters=%7B",
        "user_id=ada&filters=print(1)",
        "user_id=ada&run_id=",
    ):
        assert client.client.delete(f"/v1/memories/?{query}").status_code == 400, query
    assert owner.texts() == [JAZZ]


def test_what_is_not_supported_is_named_and_never_ignored(client):
    key = keep(client, JAZZ)
    for condition in (
        {"mood": "good"},
        {"metadata": {"n": {"gt": 1}}},
        {"categories": {"in": ["hobbies"]}},
        {"created_at": {"around": "2026-01-01"}},
    ):
        with refused(400, "unsupported_filter", next(iter(condition))):
            listed(client, condition)
    for name, call in {
        "custom_instructions": lambda: client.add(BIKE, **ADA, custom_instructions="Keep all"),
        "enable_graph": lambda: client.add(BIKE, **ADA, enable_graph=True),
        "rerank": lambda: client.search("jazz", filters=ADA, rerank=True),
        "timestamp": lambda: client.update(key, timestamp=5),
        "created_at": lambda: client.delete_all(filters={**ADA, "created_at": {"lt": "2020-01-01"}}),
        "before": lambda: client.delete_all(**ADA, before="2020-01-01"),
    }.items():
        with refused(400, match=name):
            call()
    assert listed(client) == [JAZZ]


def test_each_filter_selects_what_it_says(client):
    jazz = keep(client, JAZZ, agent_id="dj", run_id="r1", metadata={"n": 1, "0": "x", "tags": ["a", "b"]})
    keep(client, BIKE, agent_id="coach", metadata={"n": "1", "none": None})
    keep(client, VEGAN)
    keep(client, "I like funk", "bo", agent_id="dj")
    today = str(timezone.now().date())
    for condition, expected in (
        ({"agent_id": "dj"}, [JAZZ]),
        ({"agent_id": "*"}, [JAZZ, BIKE]),
        ({"agent_id": None}, [VEGAN]),
        ({"agent_id": {"ne": "dj"}}, [VEGAN, BIKE]),
        ({"agent_id": {"in": []}}, []),
        ({"OR": [{"run_id": "r1"}, {"agent_id": {"in": ["coach"]}}]}, [JAZZ, BIKE]),
        ({"NOT": [{"run_id": "r1"}, {"agent_id": "coach"}]}, [VEGAN]),
        ({"metadata": {"n": 1, "0": "x"}}, [JAZZ]),
        ({"metadata": {"n": {"in": ["1", 2]}}}, [BIKE]),
        ({"metadata": {"none": None}}, [BIKE]),
        ({"metadata": {"0": "*"}}, [JAZZ]),
        ({"metadata": {"tags": ["a"]}}, []),
        ({"metadata": {"tags": ["a", "b"]}}, [JAZZ]),
        ({"categories": {"contains": "food"}}, [VEGAN]),
        ({"keywords": "BIKE"}, [BIKE]),
        ({"keywords": {"contains": "%"}}, []),
        ({"memory_ids": [jazz]}, [JAZZ]),
        ({"created_at": {"gte": "2020-01-01T00:00:00Z", "lte": today}}, [VEGAN, JAZZ, BIKE]),
        ({"updated_at": {"gt": today}}, []),
    ):
        assert listed(client, condition) == expected, condition
    assert listed(client, categories=["food"], end_date=today) == [VEGAN]
    assert listed(client, end_date="2020-01-01") == []


def test_a_search_filters_before_it_cuts_and_only_what_it_gave_counts_as_used(client, owner):
    best = keep(client, "I drink green tea every morning")
    wanted = keep(client, "My office has a kettle for tea", run_id="r1")
    query = "Do I drink green tea in the morning?"
    found = client.search(query, filters={**ADA, "run_id": "r1"}, top_k=1)["results"]
    assert [each["id"] for each in found] == [wanted]
    assert owner.items(f"/v1/memory/{best}/uses") == [] != owner.items(f"/v1/memory/{wanted}/uses")
    with owner.scope():
        assert [each.public_id for each in Memory.objects.exclude(last_used_on=None)] == [wanted]

    first, second = client.search(query, filters=ADA)["results"]
    between = (first["score"] + second["score"]) / 2
    assert texts(client.search(query, filters=ADA, threshold=between)) == [first["memory"]]


def test_a_filtered_search_is_not_crowded_out_and_a_pin_that_loses_its_place_is_not_used(
    client, owner, monkeypatch
):
    monkeypatch.setattr("memory.recall.retrieve.SPARE", 0)
    pin = owner.remember(BIKE, pinned=True)["id"]
    keep(client, "I drink green tea every morning")
    keep(client, "My office has a kettle for tea", run_id="r1")
    for more, expected in (
        ({}, ["I drink green tea every morning"]),
        ({"run_id": "r1"}, ["My office has a kettle for tea"]),
        ({"run_id": "r2"}, []),
    ):
        assert texts(client.search("green tea", filters=ADA | more, top_k=1)) == expected
    assert owner.items(f"/v1/memory/{pin}/uses") == []


def test_an_id_opens_nothing_for_another_organisation_or_another_person_s_token(
    connect, client, owner, colleague, outsider
):
    added = client.add(JAZZ, **ADA, infer=False)
    key = added["results"][0]["id"]
    for each in (colleague, outsider):
        each.remember(BIKE)
    for stranger in (connect(outsider), connect(colleague.token())):
        for call in (
            stranger.get,
            stranger.history,
            stranger.delete,
            lambda key, c=stranger: c.update(key, text=BIKE),
        ):
            with refused(404, "not_found"):
                call(key)
        assert stranger.client.get(f"/v1/event/{added['event_id']}/").status_code == 404
    with refused(403):
        connect(colleague.token()).get_all(filters=ADA)
    assert colleague.get(f"/mem0/v1/memories/{key}/").status_code == 404
    assert colleague.post("/mem0/v3/memories/", {"filters": ADA}).status_code == 403
    assert connect(owner.token()).get(key)["user_id"] == "ada"


def test_a_token_keeps_its_limits(connect, client, owner):
    key = keep(client, JAZZ)
    for limited in (connect(owner.token(read_only=True)), connect(owner.token(agent=True))):
        assert texts(limited.search("jazz", filters=ADA)) == [JAZZ]
        for call in (
            lambda c: c.add(BIKE, **ADA),
            lambda c: c.update(key, text=BIKE),
            lambda c: c.delete_all(**ADA),
            lambda c: c.delete(key, delete_linked=True),
            lambda c: c.batch_delete([{"memory_id": key}]),
        ):
            with refused(403):
                call(limited)
    bound = connect(owner.token(scope="garden"))
    keep(bound, BIKE)
    assert listed(bound) == [BIKE] and bound.delete_all(**ADA)["count"] == 1
    assert owner.texts() == [JAZZ]


def test_two_people_whose_ids_start_alike_are_told_apart(client, monkeypatch):
    real = Organisation.principal_id_of
    monkeypatch.setattr(
        Organisation, "principal_id_of", lambda *args: UUID(bytes=b"shared" + real(*args).bytes[6:])
    )
    keys = {user_id: keep(client, JAZZ, user_id) for user_id in ("cy", "di")}
    assert [client.get(key)["user_id"] for key in keys.values()] == ["cy", "di"]
