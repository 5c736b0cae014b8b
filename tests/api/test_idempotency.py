from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.cast import run_jobs, tables_holding

KEY = {"Idempotency-Key": "retry-1"}


def test_a_retry_gets_the_first_answer(owner):
    first, second = (owner.post("/v1/memory", {"text": "I like jazz"}, headers=KEY) for _ in range(2))
    assert (first.status_code, second.status_code, second.json()) == (201, 201, first.json())
    assert second["Idempotent-Replayed"] == "true"


def test_a_retried_delete_still_succeeds(owner):
    path = f"/v1/memory/{owner.remember('I like jazz')['id']}"
    assert [owner.delete(path, headers=KEY).status_code for _ in range(2)] == [204, 204]


def test_a_retry_mints_no_second_link(owner):
    first, second = (owner.post("/v1/portal-links", headers=KEY).json()["url"] for _ in range(2))
    assert first == second != owner.post("/v1/portal-links").json()["url"]
    assert tables_holding(first.rsplit("/", 1)[1]) == set()


def test_a_key_belongs_to_one_request_of_one_person(owner, colleague):
    owner.post("/v1/memory", {"text": "I like jazz"}, headers=KEY)
    assert (
        owner.post("/v1/memory", {"text": "I like funk"}, headers=KEY).json()["code"]
        == "idempotency_mismatch"
    )
    assert colleague.post("/v1/memory", {"text": "I like funk"}, headers=KEY).status_code == 201


def test_a_retry_does_not_bring_a_deleted_memory_back(owner):
    owner.forget(owner.post("/v1/memory", {"text": "I own a quokka"}, headers=KEY).json())
    run_jobs()
    assert owner.post("/v1/memory", {"text": "I own a quokka"}, headers=KEY).status_code == 404
    assert tables_holding("quokka") == set()


def test_parallel_retries_all_get_the_first_answer(owner, site):
    headers = {"Authorization": f"Bearer {owner.key}", "X-User-Id": owner.user_id, **KEY}
    client = httpx.Client(base_url=site, headers=headers, trust_env=False, timeout=60)
    with client, ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: client.post("/v1/memory", json={"text": "I like jazz"}), range(6)))
    assert {(answer.status_code, answer.text) for answer in answers} == {(201, answers[0].text)}
