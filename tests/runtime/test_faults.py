"""Nothing acknowledged is lost when processes die. benchmarks/faults.py does the same for longer."""

import os
import signal

from tests.harness.client import api, recall
from tests.harness.faults import UNLIMITED, Mix, down, flush_redis, wait_for_health


def test_every_acknowledgement_holds_through_kill_9_of_each_process_and_ctrl_c_stops_them_all(fresh):
    product = fresh({**UNLIMITED, "MEMSTEWARD_JOB_LEASE_SECONDS": "5"}).start()
    key, redis_url = product.first_key, product.urls()["REDIS_URL"]
    assert "503" not in (product.home / "logs" / "web.log").read_text()

    with Mix(product, key, people=2) as mix, api(product, key) as client:
        mix.wait_for_more(10)
        with down(product, "postgres"):
            answers = [client.get("/v1/memory") for _ in range(3)]
            assert [(each.status_code, each.json()["code"]) for each in answers] == [(503, "unavailable")] * 3
            assert client.get("/healthz").json()["database"] is False
        mix.wait_for_more(10)
        with down(product, "redis"):
            assert client.post("/v1/memory", json={"text": "I keep bees."}).status_code == 201
            assert "bees" in recall(client, "do I keep bees?")
            mix.wait_for_more(10)
        with down(product, "worker"):
            mix.wait_for_more(10)
            flush_redis(redis_url)  # It holds the only messages for the turns just sent.
        for name in ("beat", "web"):
            with down(product, name):
                pass
        mix.wait_for_more(10)

    assert min(mix.done().values()) > 0
    broken = mix.reckon()
    assert broken == dict.fromkeys(broken, 0), [client.surprises for client in mix.clients]
    wait_for_health(product)
    for name in ("postgres", "redis", "web", "worker", "beat"):
        assert f"{name} stopped; restarting it" in product.output

    os.killpg(product.process.pid, signal.SIGINT)
    assert product.process.wait(60) == 0
    assert product.processes() == []
