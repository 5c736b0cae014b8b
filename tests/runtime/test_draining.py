"""Several web processes share their limits and figures, and SIGTERM lets their work finish."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import httpx
import psycopg

from memsteward.embedded.home import Home
from memsteward.embedded.processes import wait_until
from memsteward.embedded.stores import Stores
from tests.harness.client import api

LIMIT = 6
SETTINGS = {
    "MEMSTEWARD_WEB_WORKERS": "2",
    "MEMSTEWARD_REQUESTS_PER_MINUTE": str(LIMIT),
    "MEMSTEWARD_METRICS_TOKEN": "scraper",
    "MEMSTEWARD_LOG_REQUESTS": "on",
    "MEMSTEWARD_SHUTDOWN_SECONDS": "50",
}


def processes_that_answered(product):
    lines = (product.home / "logs" / "web.log").read_text().splitlines()
    return {json.loads(line)["process"] for line in lines if '"/livez"' in line}


def test_two_web_processes_count_together_and_finish_requests_and_jobs_on_sigterm(fresh):
    product = fresh(SETTINGS).start()
    key, stores = product.first_key, Stores(Home(product.home), product.env)

    def alone(method, path, user="ada", **options):
        with api(product, key, user) as client:
            return client.request(method, path, timeout=120, **options)

    assert wait_until(lambda: alone("GET", "/livez") and len(processes_that_answered(product)) == 2, 120)
    statuses = []
    for process in processes_that_answered(product):
        os.kill(process, signal.SIGSTOP)  # So that the other one takes these.
        try:
            statuses += [alone("GET", "/v1/settings").status_code for _ in range(LIMIT - 2)]
        finally:
            os.kill(process, signal.SIGCONT)
    assert statuses == [200] * LIMIT + [429] * 2
    counted = f'memsteward_requests_total{{method="GET",route="/v1/settings",status="200"}} {LIMIT}.0'
    scraper = {"Authorization": "Bearer scraper"}
    assert wait_until(lambda: counted in alone("GET", "/metrics", headers=scraper).text, 30)

    # As a command would, this keeps the database running after `up` has gone.
    with stores.running(), psycopg.connect(stores.urls["DATABASE_ADMIN_URL"]) as database:

        def count(rows):
            return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

        def refuses_connections():
            try:
                return not httpx.get(f"{product.url}/livez", timeout=1, trust_env=False)
            except httpx.TransportError:
                return True

        database.execute("LOCK memory_evidence IN SHARE MODE")
        messages = [{"role": "user", "content": "I live in Porto."}]
        turn = {"turn_id": "t", "conversation_id": "c", "messages": messages}
        assert alone("POST", "/v1/turns", "bo", json=turn).status_code == 202
        with ThreadPoolExecutor() as pool:
            write = pool.submit(alone, "POST", "/v1/memory", "cy", json={"text": "I keep bees."})
            assert wait_until(lambda: count("pg_locks WHERE NOT granted") == 2, 120)
            product.process.terminate()
            assert wait_until(refuses_connections, 30)
            database.commit()
            assert write.result().status_code == 201
        assert product.process.wait(60) == 0
        assert count("memory_memory") == 2 and count("memory_job WHERE kind = 'extract'") == 0
