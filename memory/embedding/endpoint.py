"""An embedder behind an OpenAI-compatible `/embeddings` route."""

import time
from collections.abc import Sequence

import httpx
import numpy as np
import orjson

from memory.embedding.embedder import Vector

MAX_ANSWER_BYTES = 16 * 1024 * 1024
MIN_CUT_CHARS = 200


class EmbedderDown(Exception):
    """No usable vector came. The message never repeats the text or the answer, so it may be logged."""

    code = "embedder_down"


class _TooMuch(EmbedderDown):
    """A status with which servers refuse a text or a batch that is too long."""


class Endpoint:
    def __init__(self, url: str, *, model: str, api_key: str, dimensions: int | None, seconds: float) -> None:
        self._url = url.rstrip("/").removesuffix("/embeddings") + "/embeddings"
        self._asks = {"model": model} | ({"dimensions": dimensions} if dimensions else {})
        self._seconds = seconds
        self._client = httpx.Client(headers={"Authorization": f"Bearer {api_key}"} if api_key else {})

    def embed_all(self, texts: Sequence[str]) -> list[Vector]:
        """Models differ in how much they take. What one refuses is sent again in halves, or cut short."""
        try:
            return self._embed(texts)
        except _TooMuch:
            if half := len(texts) // 2:
                return self.embed_all(texts[:half]) + self.embed_all(texts[half:])
            if len(texts[0]) < MIN_CUT_CHARS:
                raise
            return self.embed_all([texts[0][: len(texts[0]) // 2]])

    def _embed(self, texts: Sequence[str]) -> list[Vector]:
        answer = self._post(texts)
        try:
            entries = sorted(orjson.loads(answer)["data"], key=lambda entry: entry.get("index", 0))
            vectors = np.array([entry["embedding"] for entry in entries], dtype=np.float32)
        except (ValueError, TypeError, KeyError, AttributeError):
            raise EmbedderDown("its answer is not a list of embeddings") from None
        if vectors.ndim != 2 or len(vectors) != len(texts):
            raise EmbedderDown("its answer doesn't have one embedding for each text")
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        if not (np.isfinite(lengths).all() and lengths.all()):
            raise EmbedderDown("it gave an embedding that is zero or not finite")
        return list(vectors / lengths)

    def _post(self, texts: Sequence[str]) -> bytearray:
        # A batch may take longer than the one text that a request waits for.
        seconds = self._seconds * min(len(texts), 15)
        deadline, answer = time.monotonic() + seconds, bytearray()
        body = {**self._asks, "input": list(texts), "encoding_format": "float"}
        try:
            with self._client.stream("POST", self._url, json=body, timeout=seconds) as response:
                if response.status_code != httpx.codes.OK:
                    failure = _TooMuch if response.status_code in (400, 413, 422) else EmbedderDown
                    raise failure(f"it answered with status {response.status_code}")
                for chunk in response.iter_bytes():
                    answer += chunk
                    if len(answer) > MAX_ANSWER_BYTES or time.monotonic() > deadline:
                        raise EmbedderDown("its answer is too long or too slow")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise EmbedderDown(f"it could not be reached ({type(error).__name__})") from None
        return answer
