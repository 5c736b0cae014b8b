"""The web server's shorter way for a recall, which must do all that the view does."""

from contextvars import copy_context

import httpx
import pytest
from django.db import OperationalError

from accounts.credentials import revoke
from accounts.models import Credential
from audit.models import Event
from memory.api import recall
from memory.recall import meaning
from memory.recall.meaning import HeadStart, meaning_of
from memsteward import direct, outage
from memsteward.idle_core import IdleCore
from tenancy import redis

TEA = b'{"query": "tea"}'
VARYING = {"date", "x-request-id", "content-length", "transfer-encoding"}


@pytest.fixture
def ask(site, owner, monkeypatch):
    """Sends a recall. A query string takes it through Django, and the answer says which way it went."""
    went = []
    monkeypatch.setattr(
        direct, "retrieve_directly", lambda *given: went.append(1) or recall.retrieve_directly(*given)
    )
    usual = {"Authorization": f"Bearer {owner.key}", "X-User-Id": "ada", "Content-Type": "application/json"}

    def send(body=TEA, headers=None, *, query="", repeated=()):
        went.clear()
        pairs = [(name, value) for name, value in (usual | (headers or {})).items() if value is not None]
        answer = client.post(direct.RECALL + query, content=body, headers=[*pairs, *repeated])
        answer.direct = bool(went)
        return answer

    with httpx.Client(base_url=site, timeout=30, trust_env=False) as client:
        yield send


def all_that_shows(ask, *request, **options):
    redis.client().flushdb()
    before = Event.objects.order_by("id").last().id
    answer = ask(*request, **options)
    events = Event.objects.filter(id__gt=before).order_by("id")
    return answer.direct, {
        "status": answer.status_code,
        "body": answer.json() | {"trace_id": None},
        "headers": {name: value for name, value in answer.headers.items() if name not in VARYING},
        "events": [(e.action, e.actor_id, e.principal_id, e.reason, e.details | {"ms": 0}) for e in events],
        "counted": [redis.client().get(key) for key in redis.client().keys("memsteward:rate:*")],
    }


def test_both_ways_answer_log_and_count_alike(ask, owner, colleague, company, settings):
    owner.remember("I drink green tea")
    owner.say("I always take my tea with lemon.")
    scoped, ended = owner.token(scope="atlas").key, owner.token().key
    revoke(Credential.objects.latest("created_at"), actor=company.operator)
    # A key that has ended is logged once a minute.
    ask(TEA, {"Authorization": f"Bearer {ended}"})
    cases = [
        (200, TEA, {}),
        (
            200,
            b'\xef\xbb\xbf{"query": " tea ", "limit": 1}',
            {"Content-Type": "Application/JSON; charset=UTF-8"},
        ),
        (200, b'{"query": "tea", "temporary": true}', {}),
        (200, TEA, {"X-User-Id": "nobody"}),
        (200, TEA, {"X-Forwarded-Proto": "https"}),
        (200, TEA, {"Authorization": f"bearer  {scoped}", "X-User-Id": None}),
        (400, TEA, {"X-User-Id": None}),
        (400, TEA, {"X-User-Id": None, "X_User_Id": "ada"}),
        (200, TEA, {"X_User_Id": "bo"}),
        (400, TEA, {"X-User-Id": ""}),
        (400, TEA, {"X-User-Id": "\xe4da".encode("latin-1")}),
        *(
            (400, body, {})
            for body in (b"{", b"[]", b"{}", b'{"query": "a\\u0000"}', b'{"query": "a", "k": 1}')
        ),
        (401, TEA, {"Authorization": None}),
        (401, b"{", {"Authorization": f"Token {owner.key}"}),
        (401, TEA, {"Authorization": f"Bearer {ended}"}),
        (403, TEA, {"Authorization": f"Bearer {company.admin().key}"}),
        (403, TEA, {"Authorization": f"Bearer {colleague.token().key}"}),
        (403, b'{"query": "tea", "scope": "borea"}', {"Authorization": f"Bearer {scoped}"}),
    ]
    settings.SECURE_HSTS_SECONDS = 60
    direct._usual_headers.cache_clear()
    for status, *request in cases:
        short, long = all_that_shows(ask, *request), all_that_shows(ask, *request, query="?long")
        assert (short[0], long[0], short[1]["status"]) == (True, False, status), request
        # The server's middleware has read its settings already.
        strict = short[1]["headers"].pop("strict-transport-security", None)
        assert bool(strict) == ("X-Forwarded-Proto" in request[1])
        assert short[1] == long[1], request
    direct._usual_headers.cache_clear()


def test_what_is_unusual_about_a_request_is_left_to_django(ask, owner):
    owner.remember("I drink green tea")
    assert ask().json()["items"]
    for status, answer in [
        (400, ask(b"")),
        (415, ask(TEA, {"Content-Type": "text/plain"})),
        (415, ask(TEA, {"Content-Type": None})),
        (400, ask(query="?%00")),
        (401, ask(repeated=[("Authorization", f"Bearer {owner.key}")])),
    ]:
        assert (answer.status_code, answer.direct) == (status, False)


def test_the_rate_is_limited(ask, settings):
    settings.REQUESTS_PER_MINUTE = 2
    answers = [ask() for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert 0 < int(answers[-1].headers["Retry-After"]) <= 60


def test_while_the_database_is_down_it_is_not_waited_for(ask, monkeypatch):
    def fail(*_):
        raise OperationalError

    with monkeypatch.context() as down:
        down.setattr(recall, "credential_in", fail)
        down.setattr(outage, "_server_answers", lambda: False)
        answers = [ask(), ask()]
    assert [(each.status_code, each.headers["Retry-After"], each.direct) for each in answers] == [
        (503, "2", True),
        (503, "2", False),
    ]
    assert ask().status_code == 200


def test_a_recall_that_does_not_commit_is_not_answered(ask, owner, monkeypatch):
    owner.remember("I drink green tea")
    monkeypatch.setattr(recall._RETRIEVAL, "run_validation", lambda data: data | {"token_budget": 2**40})
    answer = ask()
    assert (answer.status_code, answer.json()["code"]) == (500, "server_error")
    assert not Event.objects.filter(action="memory.recalled").exists()


def adopting(start, *gists):
    def serve():
        start.adopt()
        return [meaning_of(gist) for gist in gists]

    return copy_context().run(serve)


def test_only_a_lone_recall_with_a_key_that_was_just_served_gets_a_head_start():
    core = IdleCore()
    assert core.head_start(1, TEA) is None
    core.answered(1, 200)
    for refused in (b"", b"[]", b'"query"', b"{}", b'{"query": 1}'):
        assert core.head_start(1, refused) is None
    core.in_flight = 1
    assert core.head_start(1, TEA) is None
    core.in_flight = 0
    core.answered(2, 200)
    core.answered(2, 401)
    assert core.head_start(2, TEA) is None
    start = core.head_start(1, TEA)
    tea, coffee = adopting(start, "tea", "coffee")
    assert tea is start.meaning() and tea is not meaning_of("tea")
    assert (tea.vector == meaning_of("tea").vector).all() and coffee.vector @ tea.vector < 0.9


@pytest.mark.parametrize("step", ["builtin_embedder", "topics_of_request"])
def test_a_head_start_that_fails_is_made_up_for(monkeypatch, step):
    start = HeadStart("tea")
    with monkeypatch.context() as broken:
        broken.setattr(meaning, step, None)
        start.work()
    assert start.meaning() is None
    assert adopting(start, "tea")[0].topics == meaning_of("tea").topics
