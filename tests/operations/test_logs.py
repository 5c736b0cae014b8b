"""Log lines are JSON, name their request or job, and hold nobody's words."""

import asyncio
import io
import json
import logging
import re
import uuid
from contextlib import closing

import httpx
import pytest

from memory.jobs import runner
from memory.models import Job
from memsteward.celery import app
from memsteward.embedded.processes import wait_until
from memsteward.logs import TextlessFormatter
from tests.cast import run_jobs

WORD = "Zanzibar"


def fail(*_, **__):
    raise ValueError(WORD)


@pytest.fixture
def lines():
    stream = io.StringIO()
    handler = logging.StreamHandler(stream)
    handler.setFormatter(TextlessFormatter())
    logging.root.addHandler(handler)
    yield lambda: [json.loads(line) for line in stream.getvalue().splitlines()]
    logging.root.removeHandler(handler)
    assert WORD not in stream.getvalue()


@pytest.fixture
def http(site, owner):
    headers = {"Authorization": f"Bearer {owner.key}", "X-User-Id": "ada"}
    with httpx.Client(base_url=site, headers=headers, timeout=60, trust_env=False) as client:
        yield client


def test_every_answer_has_an_id_of_its_own_and_by_default_no_log_line(http, lines):
    answers = [
        http.post("/v1/memory/retrieve", json={"query": WORD}),
        http.post("/v1/memory", content=b"x" * 1_100_000),
        *map(http.get, ("/mcp", "/livez", "/sign-in", "/nowhere")),
    ]
    ids = {answer.headers["X-Request-Id"] for answer in answers}
    assert len(ids) == len(answers) and all(re.fullmatch("[0-9a-f]{32}", each) for each in ids)
    assert lines() == []


def test_a_proxys_id_is_kept_and_anything_else_is_replaced(http):
    for given in (uuid.uuid4().hex, str(uuid.uuid4())):
        assert http.get("/livez", headers={"X-Request-Id": given}).headers["X-Request-Id"] == given
    for given in (WORD, uuid.uuid4().hex + WORD, ""):
        assert len(http.get("/livez", headers={"X-Request-Id": given}).headers["X-Request-Id"]) == 32


@pytest.mark.parametrize("path", ["/v1/memory/retrieve", "/v1/memory", "/mcp"])
def test_a_failure_is_logged_under_the_id_that_the_client_got(http, lines, monkeypatch, path):
    monkeypatch.setattr("accounts.rates._count", fail)
    answer = http.post(f"{path}?{WORD}", json={"query": WORD})
    assert answer.status_code == 500
    assert {line["request_id"] for line in lines()} == {answer.headers["X-Request-Id"]}
    assert "builtins.ValueError" in lines()[0]["exception"]


def test_a_line_for_each_request_names_the_route_and_not_the_path(http, lines, settings):
    settings.LOG_REQUESTS = True
    request_id = http.get(f"/enter/{WORD}").headers["X-Request-Id"]
    assert wait_until(lambda: any(line["request_id"] == request_id for line in lines()), 10)
    line = lines()[-1]
    assert (line["route"], line["method"], line["status"]) == ("/enter/<token>", "GET", 404)


def test_a_jobs_lines_name_the_job(owner, lines, monkeypatch):
    monkeypatch.setitem(runner.HANDLERS, "extract", runner.Handler(fail))
    owner.send(f"I live in {WORD}.")
    run_jobs()
    assert [line["job_id"] for line in lines()] == [f"job_{Job.objects.get(kind='extract').id.hex}"]


def test_celery_and_uvicorn_log_an_exception_without_its_message(lines):
    app.task(name="tests.fail")(fail).apply()
    logging.getLogger("uvicorn.error").error("Exception in ASGI application", exc_info=ValueError(WORD))
    assert [line["exception"].split()[0] for line in lines()] == ["builtins.ValueError"] * 2
    assert not logging.getLogger("uvicorn").handlers and not logging.getLogger("uvicorn.access").propagate


def test_a_library_cannot_fill_a_request_or_an_exception_into_its_line(http, lines):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    assert http.post("/mcp", json=ping, headers={"Origin": f"https://{WORD}.example"}).status_code == 403
    with closing(asyncio.new_event_loop()) as loop:
        loop.create_future().set_exception(ValueError(WORD))
    assert [line["logger"].split(".")[0] for line in lines()] == ["mcp", "asyncio"]
