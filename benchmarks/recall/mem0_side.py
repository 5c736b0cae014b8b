"""mem0 in its best set-up: in-process, pgvector, exact search, an index on the user, spaCy, the same model.

It runs in an environment of its own. It reads one JSON order a line, and answers each with a line.
"""

import json
import os
import sys
import tempfile
import time

import numpy as np
import onnxruntime
import psycopg
import spacy
import tokenizers


class SameModel:
    def __init__(self, onnx: str, tokenizer: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(onnx, options, providers=["CPUExecutionProvider"])
        loaded = tokenizers.Tokenizer.from_file(tokenizer)
        loaded.padding, loaded.truncation = None, tokenizers.Truncation(128)
        self.tokenizer = loaded.compile()

    def embed(self, text: str, memory_action: str | None = None) -> list[float]:
        ids = np.array([self.tokenizer.encode(text).ids], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = self.session.run(None, given)[0][0].mean(axis=0)
        return (mean / np.linalg.norm(mean)).tolist()

    def embed_batch(self, texts: list[str], memory_action: str | None = None) -> list[list[float]]:
        return [self.embed(text) for text in texts]


def serve(folder: str) -> None:
    if not spacy.util.is_package("en_core_web_sm"):
        sys.exit("Install spaCy's en_core_web_sm first, or mem0 would download it.")
    # mem0 reads these as it is imported.
    os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=folder)
    from mem0 import Memory

    setup = json.loads(input())
    store = {"connection_string": setup["url"], "embedding_model_dims": 384, "hnsw": False, "diskann": False}
    # Neither client is ever called: the embedder is replaced, and nothing is inferred.
    unused = {"provider": "openai", "config": {"api_key": "unused"}}
    memory = Memory.from_config(
        {"vector_store": {"provider": "pgvector", "config": store}, "llm": unused, "embedder": unused}
    )
    memory.embedding_model = SameModel(setup["onnx"], setup["tokenizer"])
    # Made now, or the first search's threads would race to make it.
    memory.entity_store.list(filters={"user_id": "nobody"}, top_k=1)
    for user, texts in setup["memories"].items():
        for text in texts:
            memory.add(text, user_id=user, infer=False)
    with psycopg.connect(setup["url"], autocommit=True) as database:
        database.execute("CREATE INDEX ON mem0 ((payload->>'user_id'))")
        database.execute("ANALYZE mem0")
    print("[]", flush=True)
    for line in sys.stdin:
        seconds = []
        for user, query in json.loads(line):
            started = time.perf_counter()
            found = memory.search(query, filters={"user_id": user}, top_k=10)
            seconds.append(time.perf_counter() - started)
            assert found["results"]
        print(json.dumps(seconds), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        serve(scratch)
