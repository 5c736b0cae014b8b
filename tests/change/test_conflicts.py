import pytest


@pytest.fixture
def conflict(owner):
    owner.remember("I live in Porto")
    owner.say("I moved to Oslo")
    [conflict] = owner.items("/v1/conflicts")
    return conflict


def resolve(person, conflict, keep):
    return person.post(f"/v1/conflicts/{conflict['id']}/resolve", {"keep": keep})


def test_an_inferred_memory_never_supersedes_an_explicit_one(owner, conflict):
    assert [memory["text"] for memory in conflict["memories"]] == ["I live in Porto", "I moved to Oslo"]
    assert sorted(owner.recalled("Where do I live?")) == ["I live in Porto", "I moved to Oslo"]


@pytest.mark.parametrize(
    ("kept", "left"),
    [
        ([0], ["I live in Porto"]),
        ([1], ["I moved to Oslo"]),
        ([0, 1], ["I live in Porto", "I moved to Oslo"]),
    ],
)
def test_what_is_not_kept_is_superseded_and_nothing_is_asked_twice(owner, conflict, kept, left):
    assert resolve(owner, conflict, [conflict["memory_ids"][place] for place in kept]).status_code == 200
    owner.say(left[-1])
    assert owner.texts() == left
    assert len(owner.texts("status=superseded")) == 2 - len(kept)
    assert owner.items("/v1/conflicts") == []
    assert resolve(owner, conflict, conflict["memory_ids"]).status_code == 404


@pytest.mark.parametrize("keep", [[], ["nonsense"], ["mem_" + "0" * 32], "all", None])
def test_a_bad_answer_changes_nothing(owner, conflict, keep):
    assert resolve(owner, conflict, keep).status_code == 400
    assert owner.items("/v1/conflicts") == [conflict]


@pytest.mark.parametrize(
    "change",
    [None, {"text": "I like Porto's bridges"}, {"scope": "trip"}, {"expires_at": "2020-01-01T00:00:00Z"}],
)
def test_a_conflict_goes_when_a_member_does(owner, conflict, change):
    path = f"/v1/memory/{conflict['memory_ids'][0]}"
    assert owner.request("PATCH" if change else "DELETE", path, change).status_code < 300
    assert owner.items("/v1/conflicts") == []


def test_stating_one_side_outright_settles_it(owner, conflict):
    owner.expect(200, "POST", "/v1/memory", {"text": "I moved to Oslo"})
    assert owner.texts() == ["I moved to Oslo"]
    assert owner.items("/v1/conflicts") == []


def test_a_confirmation_is_compared_as_of_when_it_was_said(owner):
    [waiting] = owner.propose({"text": "I live in Porto", "origin": "document"})["pending"]
    owner.remember("I moved to Oslo")
    assert owner.expect(201, "POST", f"/v1/proposals/{waiting}/confirm", {})["status"] == "superseded"
    assert owner.texts() == ["I moved to Oslo"]


def test_an_unverified_memory_only_raises_a_question(owner):
    owner.say("I live in Porto")
    owner.token(agent=True).propose({"text": "User lives in Oslo"})
    assert len(owner.texts()) == 2
    assert len(owner.items("/v1/conflicts")) == 1


def test_agents_and_other_scopes_can_neither_see_nor_answer(owner, conflict):
    agent, scoped = owner.token(agent=True), owner.token(scope="work")
    assert agent.get("/v1/conflicts").status_code == resolve(agent, conflict, []).status_code == 403
    assert agent.post(f"/v1/memory/{conflict['memory_ids'][0]}/restore").status_code == 403
    assert scoped.items("/v1/conflicts") == []
    assert resolve(scoped, conflict, conflict["memory_ids"]).status_code == 404
