"""Each rule, where it acts: at intake, in the gate and in recall."""

import pytest

from audit.models import Event
from memory.language.terms import holds_term
from tests.cast import reasons, run_jobs, tables_holding
from tests.console.visitors import portal_link, signed_in


def refusal(person, text):
    return person.expect(422, "POST", "/v1/memory", {"text": text})["code"]


def test_memory_off_stores_and_recalls_nothing_and_is_not_back_filled(owner, outsider, rule):
    memory = owner.remember("I live in Lisbon")
    queued = owner.send("I play the oboe.")
    rule(enabled=False)
    skipped = owner.send("I keep bees.")
    assert tables_holding("bees") == set()
    run_jobs()

    assert reasons(owner.turn(queued)) == reasons(owner.turn(skipped)) == ["memory_off"]
    assert refusal(owner, "I like jazz") == "memory_off"
    owner.expect(422, "PATCH", f"/v1/memory/{memory['id']}", {"text": "I live in Faro"})
    assert (owner.recalled("where do I live?"), owner.texts()) == ([], ["I live in Lisbon"])
    outsider.remember("I like jazz")

    rule(enabled=True)
    assert owner.recalled("where do I live?") == ["I live in Lisbon"]
    assert reasons(owner.propose({"text": "I keep bees"}, turn_id=skipped)) == ["memory_off"]


def test_a_category_can_be_confirmed_or_allowed(owner, rule):
    rule(confirmed_categories=["home"])
    assert owner.say("I have asthma.")["accepted"]
    assert owner.say("I live in Lisbon.")["pending"]
    (waiting,) = owner.items("/v1/proposals")
    assert waiting["reason"] == "needs_confirmation"
    owner.expect(201, "POST", f"/v1/proposals/{waiting['id']}/confirm")
    owner.remember("I live in a flat with a balcony")


@pytest.mark.parametrize(
    ("rules", "code"),
    [
        ({"blocked_categories": ["health"]}, "blocked_category"),
        ({"blocked_terms": ["asthma"]}, "blocked_term"),
        ({"allowed_channels": ["api"]}, "blocked_channel"),
        ({"enabled": False}, "memory_off"),
    ],
)
def test_a_confirmation_is_judged_by_the_rules_of_its_own_time(owner, rule, rules, code):
    (waiting,) = owner.say("I have asthma.")["pending"]
    rule(**rules)
    assert owner.expect(422, "POST", f"/v1/proposals/{waiting}/confirm")["code"] == code


def test_a_blocked_term_is_refused_and_leaves_recall_until_it_is_lifted(owner, rule):
    owner.remember("I work on Project Falcon", pinned=True)
    other = owner.remember("I work on payroll")
    rule(blocked_terms=["project falcon"])

    assert owner.recalled("what do I work on?") == ["I work on payroll"]
    assert refusal(owner, "I lead PROJECT-FALCON") == "blocked_term"
    assert reasons(owner.say("I manage Project Falcon.")) == ["blocked_term"]
    owner.expect(422, "PATCH", f"/v1/memory/{other['id']}", {"text": "I work on project falcon too"})

    rule(blocked_terms=[])
    assert "I work on Project Falcon" in owner.recalled("what do I work on?")


def test_staff_cannot_tell_that_a_term_was_met(owner, colleague, admin, rule):
    rule(blocked_terms=["oboe"])
    assert reasons(owner.say("I play the oboe.")) == ["blocked_term"]
    colleague.say("What time is it?")

    def logged(person):
        return list(
            Event.objects.filter(principal_id=person.id).order_by("id").values_list("action", "reason")
        )

    assert logged(owner) == logged(colleague)
    assert admin.expect(200, "GET", "/v1/admin/overview")["totals"]["refusals"] == {}
    assert tables_holding("oboe") == {"policies_policyversion", "policies_rulesinforce"}


@pytest.mark.parametrize(
    ("term", "text", "found"),
    [
        ("Falcon", "the falcon's nest", True),
        ("Falcon", "I like falconry", False),
        ("café noir", "CAFE\nNOIR", True),
        ("falcon", "f\u0430l\u200bcon", True),
        ("ВЕТЕР", "проект ветер", True),
        ("猎鹰", "我在做猎鹰项目", True),
        ("C++", "I write C", False),
        ("C++", "I write c++.", True),
        ("a.*b", "a long way to b", False),
    ],
)
def test_terms_match_whole_words_through_disguises(term, text, found):
    assert holds_term(text, frozenset({term})) == found


def test_only_allowed_channels_and_the_console_write(owner, rule):
    rule(allowed_channels=["slack"])
    for channel in ("email", "console"):
        turn = owner.turn(owner.send("I keep bees.", channel=channel))
        assert (turn["status"], reasons(turn)) == ("skipped", ["blocked_channel"])
        assert reasons(owner.propose({"text": "I keep bees"}, channel=channel)) == ["blocked_channel"]
    assert refusal(owner, "I keep bees") == "blocked_channel"
    assert tables_holding("bees") == set()

    owner.say("I live in Lisbon.", channel="slack")
    signed_in(portal_link(owner)).fill("/memories", text="I like jazz")
    assert owner.texts() == ["I like jazz", "I live in Lisbon"]


def test_write_limits_act_and_are_named(owner, rule):
    rule(max_memories=2, inferred_writes_per_hour=1)
    assert owner.say("I live in Lisbon.")["accepted"]
    assert reasons(owner.say("I play the cello.")) == ["rate_limited"]
    owner.remember("I like jazz")
    assert "limit is 2." in owner.expect(422, "POST", "/v1/memory", {"text": "I like tea"})["detail"]


def test_all_that_a_model_proposes_can_be_made_to_wait(owner, rule):
    rule(confirm_model_writes=True)
    (waiting,) = owner.propose({"text": "I like jazz"}, user_message="I like jazz")["pending"]
    assert owner.recalled("jazz") == []
    assert owner.say("I live in Lisbon.")["accepted"]
    owner.expect(201, "POST", f"/v1/proposals/{waiting}/confirm")


def test_the_strictest_of_a_persons_policies_wins(owner, colleague, admin, rule, group):
    for person in (owner, colleague):
        person.remember("I have asthma")
    rule(blocked_categories=["politics"], max_memories=3)
    first, second = group("First", owner), group("Second", owner)
    rule(first, blocked_categories=["health"], allowed_channels=["api", "chat"], max_memories=100)
    rule(second, allowed_channels=["api", "slack"], confirmed_categories=[])

    assert (owner.recalled("asthma"), colleague.recalled("asthma")) == ([], ["I have asthma"])
    assert reasons(owner.say("I live in Lisbon.")) == ["blocked_channel"]
    assert owner.propose({"text": "I am a Catholic"}, channel="api")["pending"]
    page = signed_in(portal_link(owner)).get("/settings").text
    assert "Health, Politics" in page and "up to 3 memories" in page and "First" not in page

    admin.expect(204, "DELETE", f"/v1/admin/groups/{first}/members/{owner.user_id}")
    assert owner.recalled("asthma") == ["I have asthma"]
    rule(second, enabled=False)
    assert (owner.recalled("asthma"), colleague.recalled("asthma")) == ([], ["I have asthma"])


def test_memories_with_a_blocked_term_crowd_no_other_out_of_recall(owner, rule):
    for number in range(25):
        owner.remember(f"I own Falcon guitar number {number}")
    owner.remember("My sister once lent me a guitar")
    rule(blocked_terms=["falcon"])
    assert owner.recalled("Which Falcon guitar do I own?", limit=1) == ["My sister once lent me a guitar"]
