from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Principal
from tests.cast import reasons, run_jobs, tables_holding


def test_reading_creates_nobody(owner):
    defaults = {"paused": False, "paused_until": None, "blocked_categories": [], "sealed_scopes": []}
    assert owner.expect(200, "GET", "/v1/settings") == defaults
    assert (owner.texts(), owner.recalled("anything")) == ([], [])
    assert not Principal.objects.exists()


@pytest.mark.parametrize("resumed", [False, True])
def test_a_turn_queued_before_a_pause_stores_nothing(owner, resumed):
    turn_id = owner.send("I own a quokka")
    owner.change_settings(paused=True)
    if resumed:
        owner.change_settings(paused=False)
    run_jobs()
    assert (owner.turn(turn_id)["status"], tables_holding("quokka")) == ("skipped", set())


def test_a_pause_stops_writes_and_recall_but_not_edits_or_deletes(owner):
    memory, other = owner.remember("I live in Porto", pinned=True), owner.remember("I like jazz")
    owner.change_settings(paused=True)

    assert owner.expect(409, "POST", "/v1/memory", {"text": "I own a quokka"})["code"] == "paused"
    assert owner.say("I own a quokka", turn_id="t1")["status"] == "skipped"
    assert reasons(owner.propose({"text": "I own a quokka"})) == ["paused"]
    assert owner.retrieve("where do I live?").items() >= {"items": [], "context": "", "tokens": 0}.items()
    owner.expect(200, "PATCH", f"/v1/memory/{memory['id']}", {"text": "I live in Oslo"})
    owner.forget(other)

    owner.change_settings(paused=False)
    assert reasons(owner.propose({"text": "I own a quokka"}, turn_id="t1")) == ["paused"]
    assert (owner.recalled("where do I live?"), tables_holding("quokka")) == (["I live in Oslo"], set())


def test_a_pause_until_a_date_ends_by_itself(owner, monkeypatch):
    until = timezone.now() + timedelta(days=1)
    assert owner.change_settings(paused_until=until.isoformat())["paused"] is True
    monkeypatch.setattr(timezone, "now", lambda: until)
    assert owner.expect(200, "GET", "/v1/settings")["paused"] is False
    owner.remember("I like jazz")


@pytest.mark.parametrize("blocker", ["person", "organisation"])
def test_a_blocked_category_is_neither_written_nor_recalled(owner, colleague, blocker):
    owner.remember("I have asthma")
    if blocker == "person":
        owner.change_settings(blocked_categories=["health"])
    else:
        owner.company.admin().expect(200, "PATCH", "/v1/admin/policy", {"blocked_categories": ["health"]})

    assert owner.expect(422, "POST", "/v1/memory", {"text": "I have diabetes"})["code"] == "blocked_category"
    assert reasons(owner.say("I have diabetes")) == ["blocked_category"]
    assert (owner.recalled("asthma"), tables_holding("diabetes")) == ([], set())
    assert colleague.post("/v1/memory", {"text": "I have gout"}).status_code == (
        201 if blocker == "person" else 422
    )


def test_a_policy_change_from_an_old_version_is_refused(company):
    admin = company.admin()
    assert admin.expect(200, "PATCH", "/v1/admin/policy", {"blocked_categories": ["legal"]})["version"] == 1
    admin.expect(409, "PATCH", "/v1/admin/policy", {"blocked_categories": [], "version": 0})
    assert admin.expect(200, "GET", "/v1/admin/policy")["blocked_categories"] == ["legal"]


def test_what_was_said_during_a_pause_is_refused_after_it(owner):
    owner.change_settings(paused=True)
    during = timezone.now().isoformat()
    owner.propose({"text": "I own a quokka"}, turn_id="t1")
    owner.change_settings(paused=False)
    assert owner.say("I own a quokka", occurred_at=during)["status"] == "skipped"
    assert reasons(owner.propose({"text": "I own a quokka"}, turn_id="t1")) == ["paused"]
    assert owner.say("I like jazz")["accepted"]


def test_a_blocked_subject_does_not_get_in_as_a_quote(owner):
    owner.change_settings(blocked_categories=["health"])
    message = "Because of my HIV medication I avoid grapefruit."
    assert reasons(owner.propose({"text": "I avoid grapefruit"}, user_message=message)) == [
        "blocked_category"
    ]
