"""What Prometheus and the probes are told."""

import subprocess
import sys
from datetime import timedelta

import httpx
import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families
from redis import ConnectionError as RedisDown

from memory.models import Erasure, Job
from memory.tasks import seal_audit_log, sweep
from memsteward import health
from memsteward.embedded.processes import wait_until
from tenancy import meters, redis
from tests.cast import run_jobs

TOKEN = "a-token-for-the-scraper"


@pytest.fixture
def scrape(database, settings, client):
    """Gives the samples by name and label values, counted from this test's start."""
    settings.METRICS_TOKEN = TOKEN
    wait_until(lambda: not redis.breaker.resting, 5)
    meters.flush()
    redis.client().flushdb()

    def samples():
        response = client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
        assert response.status_code == 200
        return {
            (sample.name.removeprefix("memsteward_"), *sample.labels.values()): sample.value
            for family in text_string_to_metric_families(response.text)
            for sample in family.samples
        }

    return samples


def test_metrics_are_closed_without_a_token_and_to_every_other_credential(owner, client, settings):
    for header in ("", "Bearer", "Bearer "):
        assert client.get("/metrics", headers={"Authorization": header}).status_code == 404
    settings.METRICS_TOKEN = TOKEN
    for header in ("", "Bearer ", TOKEN, f"Basic {TOKEN}", f"Bearer {TOKEN}é", f"Bearer {owner.key}"):
        assert client.get("/metrics", headers={"Authorization": header}).status_code == 401


def test_requests_are_counted_by_their_routes_pattern_and_never_by_their_path(scrape, site, owner):
    memory = owner.remember("I keep bees.")
    headers = {"Authorization": f"Bearer {owner.key}", "X-User-Id": "ada"}
    with httpx.Client(base_url=site, headers=headers, trust_env=False) as http:
        for _ in range(3):
            http.post("/v1/memory/retrieve", json={"query": "bees"})
        http.get(f"/v1/memory/{memory['id']}")
        http.get("/zanzibar?zanzibar")
        http.request("PURGE", "/livez")
        http.get("/livez")  # By its answer, all before it have been counted.
    found = scrape()
    assert found["requests_total", "POST", "/v1/memory/retrieve", "200"] == 3
    assert found["request_seconds_count", "POST", "/v1/memory/retrieve"] == 3
    assert found["request_seconds_bucket", "+Inf", "POST", "/v1/memory/retrieve"] == 3
    assert found["request_seconds_sum", "POST", "/v1/memory/retrieve"] > 0
    assert found["requests_total", "GET", "/v1/memory/<id>", "200"] == 1
    assert found["requests_total", "GET", "other", "404"] == 1
    assert not any(word in str(found) for word in ("zanzibar", "PURGE", "bees", memory["id"], owner.id.hex))


def test_another_processes_counts_are_added_and_buckets_accumulate(scrape):
    count = (
        "from memsteward.observing import LATENCY, meters\n"
        "for seconds in (0.005, 0.02, 99): LATENCY.observe(seconds, '/x', 'GET')\n"
        "meters.flush()"
    )
    exec(count)
    subprocess.run([sys.executable, "-c", count], check=True)
    found = scrape()
    buckets = [
        found["request_seconds_bucket", edge, "GET", "/x"] for edge in ("0.0025", "0.005", "10.0", "+Inf")
    ]
    assert buckets == [0, 2, 4, 6]
    assert found["request_seconds_sum", "GET", "/x"] == pytest.approx(198.05)


def test_gate_decisions_are_counted_without_telling_what_was_spoken_of(scrape, owner):
    owner.remember("I keep bees.")
    owner.expect(200, "POST", "/v1/memory", {"text": "I keep bees."})
    owner.expect(422, "POST", "/v1/memory", {"text": "..."})
    owner.say("I have type 1 diabetes.")
    owner.change_settings(blocked_categories=["health"])
    owner.expect(422, "POST", "/v1/memory", {"text": "I have asthma."})
    decisions = {key[1:]: value for key, value in scrape().items() if key[0] == "gate_decisions_total"}
    assert decisions == {
        ("stored", ""): 1,
        ("merged", ""): 1,
        ("held", ""): 1,
        ("refused", "low_quality"): 1,
        ("refused", "policy"): 1,
    }


def test_queue_lag_and_the_oldest_deletion_rise_until_the_work_is_done(scrape, owner, colleague):
    owner.send("I live in Porto.")
    owner.forget(owner.remember("I keep bees."))
    hour_ago = timezone.now() - timedelta(hours=1)
    Job.objects.filter(kind="extract").update(run_after=hour_ago)
    Job.objects.filter(kind="purge").update(created_at=hour_ago, parked_at=hour_ago)
    found = scrape()
    assert found["queue_jobs", "turns"] == found["queue_parked_jobs", "deletions"] == 1
    assert found["queue_lag_seconds", "turns"] >= 3_600 > found["queue_lag_seconds", "deletions"]
    assert 7_200 > found["oldest_deletion_seconds",] >= 3_600

    colleague.remember("I row.")
    colleague.expect(202, "POST", "/v1/erasures", {})
    Erasure.objects.update(created_at=hour_ago - timedelta(hours=1))
    assert scrape()["oldest_deletion_seconds",] >= 7_200

    Job.objects.update(parked_at=None)
    run_jobs()
    found = scrape()
    assert found["queue_lag_seconds", "turns"] == found["oldest_deletion_seconds",] == 0


def test_beat_is_up_once_a_sweep_has_run(scrape):
    seal_audit_log.apply()
    assert scrape()["up", "beat"] == 0
    sweep.apply()
    assert scrape()["up", "beat"] == 1


def test_counts_wait_out_an_outage_of_redis(scrape, owner, monkeypatch):
    def refuse(*_, **__):
        raise RedisDown

    owner.remember("I keep bees.")
    with monkeypatch.context() as patch:
        patch.setattr(redis, "REST_SECONDS", 0)
        patch.setattr(redis.client().connection_pool, "get_connection", refuse)
        found = scrape()
    assert found["up", "redis"] == 0 and ("queue_jobs", "turns") in found
    assert not any(key[0] == "gate_decisions_total" for key in found)
    assert wait_until(lambda: scrape().get(("gate_decisions_total", "stored", "")) == 1, 10)


def test_a_process_is_ready_without_a_worker_and_alive_without_a_database(database, site, monkeypatch):
    def statuses():
        paths = ("/livez", "/readyz", "/healthz")
        return [httpx.get(site + path, trust_env=False).status_code for path in paths]

    assert statuses() == [200, 200, 503]
    monkeypatch.setattr(health, "_query", lambda: False)
    assert statuses() == [200, 503, 503]
