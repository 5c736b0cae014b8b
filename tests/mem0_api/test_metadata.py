import json

from memory.models import Metadata, PreservedCopy
from tests.cast import run_jobs, tables_holding
from tests.console.visitors import portal_link, signed_in
from tests.mem0_api.calls import ADA, keep, listed, refused, tell

ODD = {"pet": "quokka", "n": [1, 2.5, 1e30, -(2**63)], "deep": {"ü": None, "": True}, "<b>": "'\"\\"}


def test_metadata_comes_back_as_sent_and_is_exported(client, owner):
    (result,) = tell(client, "I like jazz", metadata=ODD, agent_id="dj", app_id="radio", run_id="r1")[
        "results"
    ]
    for shown in (
        client.get(result["id"]),
        client.get_all(filters=ADA)["results"][0],
        client.search("jazz", filters=ADA, metadata={"pet": "quokka"})["results"][0],
    ):
        assert [shown[name] for name in ("metadata", "agent_id", "app_id", "run_id")] == [
            ODD,
            "dj",
            "radio",
            "r1",
        ]

    export = owner.expect(202, "POST", "/v1/exports")["id"]
    run_jobs()
    (row,) = json.loads(owner.get(f"/v1/exports/{export}/file").getvalue())["metadata"]
    assert row["data"] == ODD and row["memory_id"].replace("-", "") == result["id"][4:]


def test_it_goes_with_its_memory_its_replacement_its_conversation_and_its_person(client, owner):
    keys = [
        keep(client, text, metadata={"pet": pet})
        for text, pet in (("I like jazz", "quokka"), ("I own a bike", "numbat"))
    ]
    keep(client, "I speak Polish", metadata={"pet": "wombat"})
    keep(client, "I speak Polish", metadata={"pet": "bilby"}, run_id="r1")
    client.delete(keys[0])
    assert client.update(keys[1], metadata={"n": 2})["metadata"] == {"n": 2}
    owner.expect(204, "DELETE", "/v1/conversations/r1")
    tell(client, "Thanks!", metadata={"pet": "dunnart"})
    assert [pet for pet in ("quokka", "numbat", "wombat", "bilby", "dunnart") if tables_holding(pet)] == [
        "wombat"
    ]
    owner.expect(202, "POST", "/v1/erasures")
    run_jobs()
    assert tables_holding("wombat") == set()


def test_it_waits_with_a_proposal(client, owner):
    (asthma,) = tell(client, "I have asthma", metadata={"n": 1})["pending"]
    (debt,) = tell(client, "I have diabetes", metadata={"pet": "quokka"})["pending"]
    memory = owner.expect(201, "POST", f"/v1/proposals/{asthma['id']}/confirm")
    owner.expect(204, "POST", f"/v1/proposals/{debt['id']}/reject")
    assert client.get(memory["id"])["metadata"] == {"n": 1} and tables_holding("quokka") == set()


def test_the_person_sees_all_of_it_in_the_console_as_text(client, owner):
    key = keep(client, "I like jazz", metadata={"pet": "<b>quokka"}, run_id="<b>numbat")
    keep(client, "I like jazz", metadata={"pet": "wombat"})
    keep(client, "I speak Polish", metadata={"pet": "dunnart"})
    client.add("I have asthma", **ADA, infer=False, metadata={"pet": "<b>bilby"})
    person = signed_in(portal_link(owner))
    page = person.get(f"/memories/{key}").text
    assert all(shown in page for shown in ("&lt;b&gt;quokka", "&lt;b&gt;numbat", "wombat"))
    assert "dunnart" not in page and "&lt;b&gt;bilby" in person.get("/inbox").text


def test_a_fact_said_twice_is_found_by_either_and_shows_the_latest(client):
    key = keep(client, "I live in Lisbon", metadata={"n": 1}, run_id="r1")
    assert keep(client, "I am living in Lisbon", metadata={"n": 2}, run_id="r2") == key
    assert listed(client, {"run_id": "r1"}) == listed(client, {"metadata": {"n": 2}}) == ["I live in Lisbon"]
    assert client.get(key)["metadata"] == {"n": 2}
    assert client.update(key, metadata={})["metadata"] is None
    assert listed(client, {"metadata": {"n": "*"}}) == [] != listed(client, {"run_id": "r2"})


def test_secrets_blocked_terms_and_bulk_are_refused_whole(client, owner, company):
    key = keep(client, "I like jazz")
    company.admin().expect(200, "PATCH", "/v1/admin/policy", {"blocked_terms": ["nightjar"]})
    for metadata, status, code in (
        ({"login": {"password": "hunter2"}}, 422, "secret"),
        ({"notes": ["my password is hunter2"]}, 422, "secret"),
        ({"project": "Nightjar"}, 422, "blocked_term"),
        ({"notes": "la " * 2_000}, 400, "invalid"),
        (["list"], 400, "invalid"),
    ):
        with refused(status, code, "metadata"):
            client.add("I own a bike", **ADA, metadata=metadata)
        with refused(status, code, "metadata"):
            client.update(key, text="I like funk", metadata=metadata)
    run_jobs()
    assert owner.texts() == ["I like jazz"] and tables_holding("hunter2") == set()


def test_a_hold_preserves_what_was_replaced_and_erased(client, owner, company):
    key = keep(client, "I like jazz", metadata={"n": 1}, run_id="r1")
    company.admin().expect(
        201, "POST", "/v1/admin/cases", {"name": "Case", "custodians": ["ada"], "hold": True}
    )
    client.update(key, metadata={"n": 2})
    owner.expect(202, "POST", "/v1/erasures")
    run_jobs()
    with owner.scope():
        kept = PreservedCopy.objects.latest("number").metadata
        assert not Metadata.objects.exists()
    assert [entry["data"] for entry in kept if entry["data"]] == [{"n": 1}, {"n": 2}] and kept[0][
        "run_id"
    ] == "r1"


def test_a_token_that_cant_open_a_memory_s_evidence_neither_reads_nor_probes_it(connect, client, owner):
    key = keep(client, "I like jazz", metadata={"pet": "quokka"}, run_id="quokka")
    agent, bound = connect(owner.token(agent=True)), connect(owner.token(scope="garden"))
    seen = [
        agent.get(key),
        agent.get_all(filters=ADA),
        *(c.search("jazz", filters=ADA) for c in (agent, bound)),
    ]
    assert all(key in str(each) and "quokka" not in str(each) for each in seen)
    for condition in ({"metadata": {"pet": "quokka"}}, {"run_id": "quokka"}):
        assert bound.search("jazz", filters=ADA | condition)["results"] == []
        with refused(403):
            listed(agent, condition)
        with refused(403):
            agent.search("jazz", filters=ADA | condition)
    assert connect(owner.token(read_only=True)).get(key)["metadata"] == {"pet": "quokka"}
