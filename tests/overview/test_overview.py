from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.utils import timezone

from audit import log as audit
from audit.models import Event
from memory.events import MemoryEvent
from memory.models import Counter
from memory.overview import counting
from memory.tasks import roll_up_counters
from memsteward.celery import SCHEDULE
from memsteward.demo.clock import as_of
from tests.cast import run_jobs


@pytest.fixture
def overview(company):
    admin = company.admin()
    return lambda query="": admin.expect(200, "GET", f"/v1/admin/overview{query}")


def days_ago(days):
    return as_of(timezone.now() - timedelta(days=days))


def test_figures_are_the_same_before_and_after_a_roll_up(owner, outsider, overview, monkeypatch):
    monkeypatch.setattr(counting, "BATCH", 3)
    with days_ago(10):
        owner.remember("I like jazz")
    messages = [{"role": "user", "content": "I live in Lisbon."}, {"role": "assistant", "content": "Lovely!"}]
    with days_ago(2):
        tokens = owner.say(messages=messages)["tokens"]
        owner.post("/v1/memory", {"text": "..."})
    owner.retrieve("jazz")
    outsider.remember("I like tea")

    before = overview("?days=7")
    totals = before["totals"]
    assert (totals["writes"], totals["refusals"], totals["recalls"]) == (1, {"low_quality": 1}, 1)
    assert totals["tokens"] == tokens and totals["recall_ms"]["p50"] > 0 < totals["queue_lag_ms"]["p95"]
    assert [day["writes"] for day in before["days"]] == [0, 0, 0, 0, 1, 0, 0]
    for _ in range(2):
        with as_of(timezone.now() + counting.SETTLING):
            counting.roll_up()
        assert overview("?days=7") == before
    Event.objects.using("admin").filter(occurred_at__lt=timezone.now() - timedelta(days=1)).delete()
    owner.retrieve("jazz")
    counting.roll_up()
    assert [overview()["totals"][name] for name in ("writes", "recalls")] == [2, 2]
    assert Counter.objects.get(organisation_id=owner.caller.organisation_id, metric="recalls").value == 1
    assert roll_up_counters.name in SCHEDULE


def test_a_roll_up_ends_though_more_events_keep_settling(company, monkeypatch):
    start = timezone.now()
    moments = [start + timedelta(seconds=second) for second in range(1, 10)]
    for moment in moments:
        with as_of(moment), transaction.atomic():
            audit.record(MemoryEvent.RECALLED, actor=company.operator)
    clock = (moment + counting.SETTLING + timedelta(seconds=0.5) for moment in moments)
    monkeypatch.setattr(counting, "timezone", SimpleNamespace(now=lambda: next(clock)))
    counting.roll_up()
    assert Counter.objects.get(metric="recalls").value == 1


def test_percentiles_are_within_a_twentieth(company, overview):
    with transaction.atomic():
        for ms in range(1, 201):
            audit.record(MemoryEvent.RECALLED, actor=company.operator, ms=ms)
    assert overview()["totals"]["recall_ms"] == pytest.approx({"p50": 100, "p95": 190}, rel=0.052)


@pytest.mark.parametrize(
    ("refused", "others", "ago", "shown"),
    [("aaaaaa", 10, 1, 0), ("abcde", 4, 1, 0), ("abcde", 5, 0, 0), ("aabcde", 5, 1, 6)],
    ids=["one person", "most people", "today", "a crowd"],
)
def test_a_blocked_category_is_counted_only_in_a_crowd(company, overview, refused, others, ago, shown):
    company.admin().patch("/v1/admin/policy", {"blocked_categories": ["health"]})
    for other in range(others):
        company.person(str(other)).change_settings(paused=False)
    with days_ago(ago):
        for name in refused:
            company.person(name).expect(422, "POST", "/v1/memory", {"text": "I have asthma"})
    with as_of(timezone.now() + counting.SETTLING if ago else timezone.now()):
        counting.roll_up()
        counting.roll_up()
    assert overview()["totals"]["refusals"] == ({"blocked_category": shown} if shown else {})


def test_a_sensitive_proposal_moves_no_count(owner, overview):
    before = overview()
    assert owner.propose({"text": "I have asthma"})["pending"]
    assert overview() == before


def test_waiting_work_and_open_erasures_show_until_they_are_done(owner, colleague, overview):
    with days_ago(1):
        owner.remember("I like jazz")
        owner.expect(202, "POST", "/v1/erasures")
    colleague.send("I live in Lisbon.")
    now = overview()["now"]
    assert (now["waiting_jobs"], now["open_erasures"]) == (2, 1)
    run_jobs()
    after = overview("?days=3")
    assert (after["now"]["waiting_jobs"], after["now"]["open_erasures"]) == (0, 0)
    assert [day["open_erasures"] for day in after["days"]] == [0, 1, 1]


def test_a_period_that_makes_no_sense_is_named(company):
    for days in ("0", "-1", "367", "soon"):
        assert list(company.admin().expect(400, "GET", f"/v1/admin/overview?days={days}")["fields"]) == [
            "days"
        ]
