"""A memory's trail and a recall's trace, and who sees their words."""

import pytest

from audit.models import Event
from policies.models import RetentionVersion
from policies.retention.audit_log import trim_audit_log
from tests.cast import Company, run_jobs
from tests.retention.conftest import on_day

SAID, EDITED = "I have asthma", "I have mild asthma"


@pytest.fixture
def lived(owner):
    """The routes of a memory that was said, held, confirmed, recalled and edited, and of that recall."""
    (proposal,) = owner.say(f"{SAID}.")["pending"]
    memory = owner.expect(201, "POST", f"/v1/proposals/{proposal}/confirm")
    trace = owner.retrieve("my asthma", conversation_id="chat-2")["trace_id"]
    owner.expect(200, "PATCH", f"/v1/memory/{memory['id']}", {"text": EDITED})
    return memory, f"/v1/admin/audit/memories/{memory['id']}", f"/v1/admin/audit/traces/{trace}"


def open_case(member, **fields):
    return member.expect(201, "POST", "/v1/admin/cases", {"name": "A", "custodians": ["ada"], **fields})["id"]


def quotes(reader, path):
    found = [quote for item in reader.items(path) for quote in item.get("quotes", [item.get("quote")])]
    return {(quote["state"], quote["text"] and quote["text"].rstrip(".")) for quote in found}


def test_a_trail_runs_from_the_turn_to_the_deletion(owner, auditor, lived):
    memory, trail, trace = lived
    steps = auditor.items(trail)
    assert [step["action"] for step in steps] == [
        *("turn.received", "gate.checked", "proposal.created", "turn.done"),
        *(
            "gate.checked",
            "memory.created",
            "proposal.confirmed",
            "memory.used",
            "gate.checked",
            "memory.edited",
        ),
    ]
    gate, use = steps[1]["details"], steps[7]["details"]
    assert (gate["checks"]["sensitivity"], gate["checks"]["secret"], gate["policy_version"]) == (
        "wait",
        "pass",
        0,
    )
    assert gate["extractor"] and use["conversation_id"] == "chat-2" and trace.endswith(use["trace_id"])
    assert len(auditor.items(f"{trail}?uses=false")) == len(steps) - 1

    paged, link = [], f"{trail}?limit=3"
    while link:
        page = auditor.expect(200, "GET", link)
        paged, link = paged + page["items"], page["next"]
    assert paged == steps

    owner.forget(memory)
    run_jobs()
    after = auditor.expect(200, "GET", trail)
    assert after["status"] == "deleted" and after["items"][1]["details"]["extractor"] == gate["extractor"]
    assert [step["action"] for step in after["items"][-2:]] == ["memory.forgotten", "memory.purged"]


def test_words_show_only_under_a_case_on_their_owner_and_each_look_is_logged(company, auditor, lived):
    memory, trail, trace = lived
    member, other = company.admin(), company.admin()
    case = open_case(member)
    for path in (trail, trace):
        for reader in (auditor, member):
            assert quotes(reader, path) == {("withheld", None)} and b"asthma" not in reader.get(path).content
        auditor.expect(403, "GET", f"{path}?case={case}")
        other.expect(403, "GET", f"{path}?case={case}")
        other.expect(403, "GET", f"{path}?case={open_case(other, custodians=['bo'])}")
    assert member.expect(200, "GET", trail)["cases"] == [case]
    assert not Event.objects.filter(action="case.read").exists()

    assert quotes(member, f"{trail}?case={case}") == {("shown", SAID), ("shown", EDITED)}
    assert quotes(member, f"{trace}?case={case}") == {("shown", SAID)}
    assert quotes(member, f"{trail}?case={open_case(member, ends_on='2020-01-01')}") == {("withheld", None)}
    reads = [event.details for event in Event.objects.filter(action="case.read").order_by("id")]
    shown = [memory["id"].removeprefix("mem_")]
    assert [(each["view"], each["memories"]) for each in reads] == [
        ("trail", shown),
        ("trace", shown),
        ("trail", []),
    ]


def test_words_are_erased_from_the_moment_of_a_deletion(owner, lived):
    memory, trail, trace = lived
    member = owner.company.admin()
    case = open_case(member)
    owner.forget(memory)
    assert (
        quotes(member, f"{trail}?case={case}") == quotes(member, f"{trace}?case={case}") == {("erased", None)}
    )


@pytest.mark.parametrize("hold", [False, True])
def test_after_an_erasure_only_what_a_hold_preserved_can_be_read(owner, auditor, lived, hold):
    _, trail, trace = lived
    member = owner.company.admin()
    case = open_case(member, hold=hold)
    owner.expect(202, "POST", "/v1/erasures")
    for _ in ("while it runs", "afterwards"):
        assert member.expect(200, "GET", f"{trace}?case={case}")["trace"] is None
        assert hold or quotes(member, f"{trail}?case={case}") == {("erased", None)}
        run_jobs()
    if hold:
        assert quotes(member, f"{trail}?case={case}") == {("preserved", SAID), ("preserved", EDITED)}
        assert quotes(auditor, trail) == {("withheld", None)}
    assert auditor.items(trail)[-1]["action"] == ("erasure.retained" if hold else "erasure.finished")


def test_a_memory_older_than_the_log_is_found_through_its_owner(database):
    with on_day(-200):
        company, other = Company("old"), Company("other")
        trail = f"/v1/admin/audit/memories/{company.person('ada').remember('I ski')['id']}"
    RetentionVersion.objects.create(organisation=company.organisation, version=1, rules=[], audit_days=90)
    assert trim_audit_log(company.organisation.id)
    auditor = company.admin(["auditor"])
    auditor.expect(404, "GET", trail)
    found = auditor.expect(200, "GET", f"{trail}?person=ada")
    assert [step["action"] for step in found["items"]] == ["gate.checked"]
    other.admin().expect(404, "GET", f"{trail}?person={found['person']['id']}")
