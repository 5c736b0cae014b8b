"""A keep-alive client that adds as little as it can to what is being timed."""

import http.client
from collections import defaultdict
from typing import Any

import orjson

from benchmarks.recall.sets import Person
from tests.harness.product import Product

UNLIMITED = {"MEMSTEWARD_REQUESTS_PER_MINUTE": "100000000"}


class Client:
    def __init__(self, product: Product) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", product.port, timeout=60)
        self._headers = {"Authorization": f"Bearer {product.first_key}", "Content-Type": "application/json"}

    def post(self, user: str, path: str, **body: Any) -> tuple[int, Any]:
        try:
            return self._post(user, path, body)
        except ConnectionError:  # The server closes a connection that has been idle.
            self._connection.close()
            return self._post(user, path, body)

    def _post(self, user: str, path: str, body: dict[str, Any]) -> tuple[int, Any]:
        self._connection.request("POST", path, orjson.dumps(body), {**self._headers, "X-User-Id": user})
        response = self._connection.getresponse()
        return response.status, orjson.loads(response.read())

    def retrieve(self, user: str, query: str, limit: int = 10) -> list[dict[str, Any]]:
        status, answer = self.post(user, "/v1/memory/retrieve", query=query, limit=limit, token_budget=512)
        assert status == 200, answer
        return answer["items"]

    def remember(self, person: Person) -> dict[str, set[str]]:
        """Write each memory as a fact. Returns the labels by id; a refused one can never be found."""
        labels = defaultdict(set)
        for text, counts_for in person.memories:
            status, answer = self.post(person.name, "/v1/memory", text=text, type="fact")
            assert status in (200, 201, 202, 422), answer
            if status in (200, 201):
                labels[answer["id"]] |= counts_for
        return labels
