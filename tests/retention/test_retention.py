"""Each rule of precedence under a moved clock, and what is preserved, previewed and refused."""

import pytest
from django.db import ProgrammingError, connection

from accounts.callers import Staff
from accounts.principals import retention_due
from audit.models import Event
from memory.lifecycle.canary.check import run_privacy_check
from memory.lifecycle.retention import enforce, preview
from memory.models import Job, Trace
from policies.models import RetentionVersion
from policies.retention.audit_log import trim_audit_log
from tests.cast import Company, run_jobs, tables_holding
from tests.console.visitors import portal_link, signed_in
from tests.recovery.conftest import backup, stopped, storage  # noqa: F401
from tests.retention.conftest import ROUTE, beat, group_of, on_day, schedule

TEXT, PRESERVED = "I own a quokka.", {"memory_preservedcopy"}


def goes_on(day, person):
    beat(day - 0.1)
    assert person.texts() == [TEXT]
    beat(day + 0.1)
    assert person.texts() == []


def is_purged_on(day):
    beat(day - 0.1)
    assert tables_holding("quokka") == PRESERVED
    beat(day + 0.1)
    assert tables_holding("quokka") == set()


def test_retaining_beats_deleting(owner, admin):
    schedule(admin, {"delete_after_days": 3}, {"keep_days": 5})
    owner.remember(TEXT)
    goes_on(3, owner)
    is_purged_on(5)
    assert b"retention rules" in signed_in(portal_link(owner)).get("/activity").content


def test_the_longest_retention_wins_even_over_a_narrower_rule(owner, admin):
    schedule(admin, {"keep_days": 9}, {"group": group_of(admin, owner), "keep_days": 4})
    owner.forget(owner.remember(TEXT))
    is_purged_on(9)


def test_a_narrower_deletion_beats_a_wider_one(owner, colleague, outsider, admin):
    schedule(admin, {"delete_after_days": 5}, {"group": group_of(admin, owner), "delete_after_days": 10})
    for person in (owner, colleague, outsider):
        person.remember(TEXT)
    goes_on(5, colleague)
    goes_on(10, owner)
    assert outsider.texts() == [TEXT]


def test_among_equals_the_earliest_deletion_wins(owner, admin):
    memory = owner.remember(TEXT, type="fact")
    schedule(
        admin,
        {"type": "fact", "delete_after_days": 8},
        {"category": memory["category"], "delete_after_days": 6},
        {"type": "project", "delete_after_days": 1},
        {"category": "legal", "delete_after_days": 1},
    )
    goes_on(6, owner)


def test_a_recall_restarts_the_clock_of_last_use(owner, admin):
    schedule(admin, {"counted_from": "last_use", "delete_after_days": 10})
    owner.remember(TEXT)
    beat(1)
    with on_day(7):
        assert owner.recalled("my quokka") == [TEXT]
    beat(16.9)
    assert owner.texts() == [TEXT]
    beat(18.1)
    assert owner.texts() == []


def test_deactivation_starts_its_clock(owner, admin):
    schedule(admin, {"counted_from": "deactivation", "delete_after_days": 10})
    owner.remember(TEXT)
    beat(15)
    with on_day(20):
        admin.expect(200, "POST", "/v1/admin/deactivations", {"user_id": owner.user_id})
    goes_on(30, owner)


def test_only_owners_who_are_due_are_visited_and_in_lots(owner, colleague, admin, monkeypatch):
    monkeypatch.setattr(enforce, "LOT", 1)
    schedule(admin, {"type": "fact", "delete_after_days": 5})
    owner.remember(TEXT, type="fact")
    owner.remember("I play the cello.", type="fact")
    colleague.remember("I prefer tea.", type="preference")
    beat(1)
    with on_day(6):
        enforce.enqueue_due_retention()
        assert [job.principal_id for job in Job.objects.filter(kind="retain")] == [owner.id]
        run_jobs()
    assert owner.texts() == []


@pytest.mark.parametrize("days", [(-1, -2), (-2, -1)])
def test_a_full_round_takes_whoever_has_waited_longest(owner, colleague, admin, monkeypatch, days):
    schedule(admin, {"delete_after_days": 5})
    people = dict(zip(days, (owner, colleague), strict=True))
    for day, person in people.items():
        person.remember(TEXT)
        with on_day(day):
            retention_due(person.id)
    monkeypatch.setattr(enforce, "OWNERS_A_ROUND", 1)
    enforce.enqueue_due_retention()
    assert [job.principal_id for job in Job.objects.filter(kind="retain")] == [people[-2].id]


def test_editing_a_memory_out_of_a_rule_does_not_escape_it(owner, admin):
    schedule(admin, {"type": "fact", "keep_days": 5})
    memory = owner.remember(TEXT, type="fact")
    owner.expect(200, "PATCH", f"/v1/memory/{memory['id']}", {"text": "I prefer tea.", "type": "preference"})
    owner.forget(memory)
    is_purged_on(5)


def test_an_erasure_is_retained_and_then_finishes_by_itself(owner, admin):
    group = group_of(admin, owner)
    schedule(admin, {"group": group, "keep_days": 5})
    owner.remember(TEXT)
    receipt = f"/v1/erasures/{owner.expect(202, 'POST', '/v1/erasures')['id']}"
    beat(1)
    assert owner.get(receipt).json()["status"] == "retained"
    assert [each["status"] for each in admin.items("/v1/admin/open-erasures")] == ["retained"]
    assert admin.delete(f"/v1/admin/groups/{group}").status_code == 422
    schedule(admin, {"group": group, "keep_days": 8})
    is_purged_on(8)
    assert owner.get(receipt).json()["status"] == "done"
    assert admin.items("/v1/admin/open-erasures") == []


def test_the_overview_counts_a_retained_erasure_as_open_like_the_queue(owner, admin):
    schedule(admin, {"keep_days": 5})
    with on_day(-1):
        owner.remember(TEXT)
        owner.expect(202, "POST", "/v1/erasures")
        run_jobs()
    overview = admin.expect(200, "GET", "/v1/admin/overview?days=3")
    assert overview["now"]["open_erasures"] == len(admin.items("/v1/admin/open-erasures")) == 1
    assert [day["open_erasures"] for day in overview["days"]] == [0, 1, 1]


def test_a_replay_preserves_by_a_rule_made_after_the_backup(owner, admin, backup):  # noqa: F811
    memory = owner.remember(TEXT)
    backup.make()
    schedule(admin, {"keep_days": 5})
    owner.forget(memory)
    backup.restore()
    is_purged_on(5)


def test_the_privacy_check_passes_under_a_rule_to_keep(owner, admin):
    schedule(admin, {"keep_days": 5})
    report = run_privacy_check(Staff(owner.company.operator, frozenset({"admin"})))
    assert not report.leaks and not report.faults


def test_traces_have_their_own_period(owner, admin):
    schedule(admin, trace_days=3)
    owner.remember(TEXT)
    owner.retrieve("my quokka")
    for day, left in ((2, 1), (5, 0)):
        beat(day)
        with owner.scope():
            assert Trace.objects.count() == left


def test_the_audit_trim_keeps_to_its_organisation_and_its_floor_and_is_logged(database):
    with on_day(-200):
        company, other = Company("old"), Company("older")
    with on_day(-50):
        company.admin()
    events = Event.objects.filter(organisation_id=company.organisation.id)
    before = events.count()
    assert trim_audit_log(company.organisation.id) == 0
    RetentionVersion.objects.create(organisation=company.organisation, version=1, rules=[], audit_days=1)
    beat(0)
    trimmed = events.get(action="audit.trimmed").details
    assert trimmed["days"] == 90 and 0 < trimmed["events"] < before == events.count() - 1 + trimmed["events"]
    assert Event.objects.filter(organisation_id=other.organisation.id).count() == trimmed["events"]
    with pytest.raises(ProgrammingError), connection.cursor() as cursor:
        cursor.execute("DELETE FROM audit_event")


def test_a_preview_counts_without_saving_and_samples_a_large_organisation(
    owner, colleague, admin, monkeypatch
):
    for person in (owner, colleague):
        with on_day(-20):
            person.remember(TEXT)
        person.remember("I have diabetes.")
    draft = {
        "rules": [{"delete_after_days": 10, "keep_days": 15}, {"category": "health", "delete_after_days": 1}]
    }
    exact = admin.expect(200, "POST", f"{ROUTE}/preview", draft)
    assert {period: count for period, count in exact["deleted"].items() if count} == {
        "now": 2,
        "within_30_days": 2,
    }
    assert (exact["preserved"], exact["rules_left_out"], exact["estimated"]) == (2, [1], False)
    monkeypatch.setattr(preview, "MAX_PEOPLE", 1)
    assert admin.expect(200, "POST", f"{ROUTE}/preview", draft) == exact | {
        "people_read": 1,
        "estimated": True,
    }
    assert admin.get(ROUTE).json()["rules"] == []


def test_nonsense_and_stale_edits_are_refused(admin, outsider):
    saved = schedule(admin, {"keep_days": 5})
    for field, rule in (
        ("category", {"category": "gossip", "keep_days": 1}),
        ("keep_days", {"keep_days": -1}),
        ("delete_after_days", {"type": "fact"}),
        ("group", {"group": group_of(outsider.company.admin()), "keep_days": 1}),
    ):
        assert list(admin.expect(400, "PATCH", ROUTE, {"version": 1, "rules": [rule]})["fields"]) == [
            f"rules.0.{field}"
        ]
    assert "audit_days" in admin.expect(400, "PATCH", ROUTE, {"version": 1, "audit_days": 89})["fields"]
    admin.expect(409, "PATCH", ROUTE, {"version": 0, "rules": []})
    assert admin.get(ROUTE).json() == saved
