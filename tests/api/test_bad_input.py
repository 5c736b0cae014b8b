import json

import httpx
import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from accounts.models import Principal
from tenancy import redis
from tests.cast import Api

TURN = {"turn_id": "t", "conversation_id": "c", "messages": [{"role": "user", "content": "I like jazz"}]}


@pytest.mark.parametrize(
    ("route", "body", "named"),
    [
        ("POST memory", b'{"text": "I like', "not valid JSON"),
        ("POST memory", b'{"text": "\xff"}', "UTF-8"),
        ("POST memory", b'{"text": "I like \\ud83d"}', "surrogate"),
        ("POST memory", b'["I like jazz"]', "object"),
        ("POST memory", b'{"text":' + b"[" * 32 + b"]" * 32 + b"}", "depth limit of 32"),
        ("POST memory", b'{"text":' + b"[" * 5000 + b"]" * 5000 + b"}", "depth limit of 32"),
        ("POST memory", b"", "text"),
        ("POST memory", {"text": "I like\0jazz"}, "NUL"),
        ("POST memory", {"text": 5}, "text"),
        ("POST memory", {"text": "  "}, "text"),
        ("POST memory", {"text": "x" * 2001}, "2000"),
        ("POST memory", {"text": "I like jazz", "pinned": "no"}, "pinned"),
        ("POST memory", {"text": "I like jazz", "type": ["fact"]}, "type"),
        ("POST memory", {"text": "I like jazz", "source": "extracted"}, "source"),
        ("POST memory", {"text": "I like jazz", "scope": ""}, "scope"),
        ("POST memory", {"text": "I like jazz", "expires_at": "2026-02-30"}, "expires_at"),
        ("POST memory", {"text": "I like jazz", "expires_at": "9999-12-31T23:59:59-12:00"}, "expires_at"),
        ("POST memory/retrieve", {"query": "x" * 8001}, "8000"),
        ("POST memory/retrieve", {"query": "x", "token_budget": -1}, "token_budget"),
        ("POST memory/retrieve", {"query": "x", "limit": True}, "limit"),
        (
            "POST memory/propose",
            {"turn_id": "t", "candidates": [{"text": "x", "confidence": 2}]},
            "confidence",
        ),
        ("POST memory/propose", {"turn_id": "t", "candidates": ["x"]}, "candidates.0"),
        ("POST turns", {**TURN, "temporay": True}, "temporay"),
        ("POST turns", {**TURN, "turn_id": "x" * 201}, "turn_id"),
        ("POST turns", {**TURN, "occurred_at": "2999-01-01T00:00:00Z"}, "occurred_at"),
        ("POST turns", {**TURN, "messages": []}, "messages"),
        ("POST turns", {**TURN, "messages": [{"role": "User", "content": "x"}]}, "messages.0.role"),
        ("POST turns", {**TURN, "messages": [{"role": "user"}]}, "messages.0.content"),
        ("POST turns", {**TURN, "messages": [{"role": "user", "content": [{"type": "text"}]}]}, "content"),
        ("PATCH settings", {"blocked_categories": ["gossip"]}, "blocked_categories"),
        ("PATCH settings", {"paused_until": "2001-01-01T00:00:00Z"}, "paused_until"),
        ("GET memory?status=gone", None, "status"),
        ("GET memory?cursor=x", None, "cursor"),
        ("GET memory?scope=%00", None, "NUL"),
        ("GET turns/a%00b", None, "NUL"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_named_and_stores_nothing(owner, route, body, named):
    method, path = route.split()
    assert named in owner.expect(400, method, f"/v1/{path}", body)["detail"]
    assert not Principal.objects.exists()


@pytest.mark.parametrize(
    "path", ["memory/5", "memory/mem_zz", "memory/prp_" + "0" * 32, "memory/", "nowhere"]
)
def test_a_bad_id_or_route_is_not_found(owner, path):
    assert owner.expect(404, "GET", f"/v1/{path}").keys() == {"code", "detail"}


@pytest.mark.parametrize("user_id", [None, "", "*", "a b", "é", "x" * 201])
def test_a_service_key_must_name_one_person(owner, user_id):
    assert "X-User-Id" in Api(owner.key, user_id).expect(400, "GET", "/v1/memory")["fields"]


def test_a_form_post_is_told_to_send_json(owner):
    assert owner.client.post("/v1/memory", {"text": "I like jazz"}).status_code == 415


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_is_taken_up_to_the_limit(owner, site, chunked):
    def post(padding):
        body = json.dumps({"text": "I like jazz"}).encode() + b" " * padding
        headers = {
            "Authorization": f"Bearer {owner.key}",
            "X-User-Id": "ada",
            "Content-Type": "application/json",
        }
        content = iter([body[:5], body[5:]]) if chunked else body
        return httpx.post(f"{site}/v1/memory", content=content, headers=headers, trust_env=False, timeout=60)

    refused = post(1024 * 1024)
    assert (refused.status_code, refused.json()["code"], owner.texts()) == (413, "body_too_large", [])
    assert post(1_000_000).status_code == 201


@pytest.mark.parametrize("redis_down", [False, True])
def test_one_persons_rate_limit_leaves_others_alone(owner, colleague, settings, monkeypatch, redis_down):
    monkeypatch.setattr(redis.Breaker, "resting", redis_down)
    settings.REQUESTS_PER_MINUTE = 2
    answers = [owner.get("/v1/memory") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert 1 <= int(answers[2]["Retry-After"]) <= 60
    assert colleague.get("/v1/memory").status_code == 200


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=30),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["text", "role", "type"]), inner)
    ),
    max_leaves=5,
)
VALID = {
    "memory": {"text": "I like jazz", "scope": "s", "type": "fact", "expires_at": None},
    "memory/retrieve": {"query": "jazz", "token_budget": 99, "limit": 3, "scope": "s"},
    "memory/propose": {
        "turn_id": "t",
        "user_message": "I like jazz",
        "candidates": [{"text": "I like jazz"}],
    },
    "turns": {**TURN, "channel": "chat", "occurred_at": None},
}


@given(data=st.data(), route=st.sampled_from(list(VALID)), value=ANY_JSON)
@hypothesis_settings(
    max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
def test_no_value_in_any_field_is_a_server_error(owner, data, route, value):
    body = {**VALID[route], data.draw(st.sampled_from(list(VALID[route]))): value}
    assert owner.post(f"/v1/{route}", body).status_code < 500
