"""What recall over HTTP is timed against, on the same PostgreSQL."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pgvector import HalfVector
from pgvector.psycopg import register_vector

from benchmarks.recall.rows import Rows
from benchmarks.recall.sets import Person
from memory.embedding.download import model_files
from memory.embedding.embedder import builtin_embedder
from memory.recall.words import terms_of

Asked = Sequence[tuple[str, str]]


class Bare:
    """In-process, with no key, policy, row-level security or ranking: embed, search twice, write a trace."""

    def __init__(self, rows: Rows) -> None:
        self.rows, self.database = rows, rows.database
        register_vector(self.database)
        self.database.execute("CREATE TABLE bare_trace (id bigserial PRIMARY KEY, owner uuid, served uuid[])")

    def __call__(self, asked: Asked) -> list[float]:
        seconds = []
        for user, query in asked:
            owner, started = self.rows.owner_id(user), time.perf_counter()
            vector = HalfVector(builtin_embedder().embed(query))
            with self.database.transaction():
                mine = "SELECT id, text FROM memory_memory WHERE owner_id = %s"
                found = [
                    *self.database.execute(f"{mine} ORDER BY embedding <#> %b LIMIT 10", [owner, vector]),
                    *self.database.execute(f"{mine} AND terms && %s LIMIT 10", [owner, terms_of(query)]),
                ]
                served = [row[0] for row in found]
                self.database.execute(
                    "INSERT INTO bare_trace (owner, served) VALUES (%s, %s)", [owner, served]
                )
            seconds.append(time.perf_counter() - started)
        return seconds


def is_this_build(python: str) -> bool:
    """One build of a Python version can be a third faster than another."""
    asked = [python, "-c", "import sys; print(sys.version, end='')"]
    return subprocess.run(asked, capture_output=True, text=True, check=True).stdout == sys.version


@contextmanager
def mem0(python: str, url: str, people: Sequence[Person]) -> Iterator:
    script, files = Path(__file__).with_name("mem0_side.py"), model_files()
    with subprocess.Popen(
        [python, "-I", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as side:

        def order(value: object) -> list[float]:
            print(json.dumps(value), file=side.stdin, flush=True)
            return json.loads(side.stdout.readline())

        memories = {person.name: [text for text, _ in person.memories] for person in people}
        order({"url": url, "onnx": str(files.onnx), "tokenizer": str(files.tokenizer), "memories": memories})
        yield order
