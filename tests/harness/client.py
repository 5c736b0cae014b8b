"""The few HTTP calls that show a running product doing its job."""

import uuid

import httpx

from memsteward.embedded.processes import wait_until


def api(product, key, user="ada"):
    headers = {"Authorization": f"Bearer {key}", "X-User-Id": user}
    return httpx.Client(base_url=product.url, headers=headers, timeout=30, trust_env=False)


def is_healthy(product):
    try:
        return httpx.get(f"{product.url}/healthz", timeout=10, trust_env=False).status_code == 200
    except httpx.TransportError:
        return False


def tell(client, text):
    """Send a turn and wait until the worker is done with it."""
    turn_id = uuid.uuid4().hex
    turn = {"turn_id": turn_id, "conversation_id": turn_id, "messages": [{"role": "user", "content": text}]}
    response = client.post("/v1/turns", json=turn)
    assert response.status_code == 202, response.text

    def status():
        return client.get(f"/v1/turns/{turn_id}").json().get("status")

    wait_until(lambda: status() in ("done", "failed", "skipped"), 60)
    assert status() == "done"


def recall(client, query):
    response = client.post("/v1/memory/retrieve", json={"query": query})
    assert response.status_code == 200, response.text
    return response.json()["context"]
