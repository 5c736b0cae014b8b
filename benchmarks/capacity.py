"""What a turn, a memory and a recall cost in disk and processor time, and what that makes for many people."""

import argparse
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import psycopg

from benchmarks.live_turns import questions, user_turns
from benchmarks.recall.client import UNLIMITED, Client
from benchmarks.recall.sets import locomo
from tests.harness.product import Product

DAY_SECONDS = 86_400
TURNS, SHORT_TURNS = 400, 20


class Cost(NamedTuple):
    """Of one operation."""

    database_seconds: float
    other_seconds: float
    log_bytes: float
    other_bytes: float


class Meter:
    def __init__(self, product: Product, database: psycopg.Connection) -> None:
        self.product, self.database = product, database

    def cost(self, name: str, count: int, work: Callable[[], object]) -> Cost:
        """Everything that the product's processes do until its queues are empty again."""
        sizes, seconds = self._sizes(), self._seconds()
        work()
        while self.database.execute("SELECT EXISTS (SELECT FROM memory_job)").fetchone()[0]:
            time.sleep(0.2)
        after = (*self._seconds(), *self._sizes())
        cost = Cost(*((new - old) / count for old, new in zip((*seconds, *sizes), after, strict=True)))
        times = " | ".join(f"{each * 1000:.1f} ms" for each in cost[:2])
        print(f"| {name} ({count:,}) | {times} | {cost.log_bytes:,.0f} | {cost.other_bytes:,.0f} |")
        return cost

    def _sizes(self) -> tuple[int, int]:
        # Otherwise the text of finished turns would count, which later rows overwrite.
        self.database.execute("VACUUM FULL")
        return self.database.execute(
            """SELECT sum(pg_total_relation_size(relid)) FILTER (WHERE relname LIKE 'audit%')::bigint,
                sum(pg_total_relation_size(relid)) FILTER (WHERE relname NOT LIKE 'audit%')::bigint
            FROM pg_stat_user_tables"""
        ).fetchone()

    def _seconds(self) -> tuple[float, float]:
        spent = {True: 0.0, False: 0.0}
        for process in self.product.processes():
            with suppress(psutil.Error):
                # With its ended children, since PostgreSQL's connections come and go.
                spent[process.name() == "postgres"] += sum(process.cpu_times()[:4])
        return spent[True], spent[False]


def measure(data: Path, *, short: bool) -> tuple[Cost, Cost, Cost]:
    people = locomo(data)[: 1 if short else None]
    asked = [(person.name, each.text) for person in people for each in person.questions]
    turns = [turn for question in questions(data) for turn in user_turns(question)][
        : SHORT_TURNS if short else TURNS
    ]
    with (
        Product(UNLIMITED) as product,
        psycopg.connect(product.urls()["DATABASE_ADMIN_URL"], autocommit=True) as database,
    ):
        client, meter = Client(product), Meter(product, database)

        def send_turns() -> None:
            for number, turn in enumerate(turns):
                ids = {"turn_id": str(number), "conversation_id": str(number // 4)}
                status, answer = client.post(f"talker-{number // 40}", "/v1/turns", **turn | ids)
                assert status == 202, answer

        print("| Each | PostgreSQL | Web, worker, Redis | Bytes of audit log | Other bytes |")
        print("|---|---|---|---|---|")
        written = sum(len(person.memories) for person in people)
        memory = meter.cost("memory written", written, lambda: [*map(client.remember, people)])
        recall = meter.cost("recall", len(asked), lambda: [client.retrieve(*each, 8) for each in asked])
        return memory, recall, meter.cost("turn, with what it keeps", len(turns), send_turns)


def project(memory: Cost, recall: Cost, turn: Cost, given: argparse.Namespace) -> None:
    """Every chat turn is one recall and one turn sent."""
    daily = given.people * given.active * given.turns
    peak = daily / DAY_SECONDS * given.peak
    both = Cost(*(one + other for one, other in zip(recall, turn, strict=True)))
    rows = {
        "chat turns a second, at the peak": f"{peak:,.0f}",
        "cores for web, workers and Redis": f"{peak * both.other_seconds / given.busy:,.0f}",
        "cores for PostgreSQL": f"{peak * both.database_seconds / given.busy:,.0f}",
        "memories": f"{given.people * given.memories * memory.other_bytes / 1e12:,.1f} TB",
        "traces": f"{daily * given.trace_days * recall.other_bytes / 1e12:,.1f} TB",
        "audit log, each year": f"{daily * 365 * both.log_bytes / 1e12:,.1f} TB",
    }
    print(f"\n| For {given.people:,} people | Projected |\n|---|---|")
    print("\n".join(f"| {name} | {value} |" for name, value in rows.items()))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that holds locomo/ and longmemeval/")
    parser.add_argument("--people", type=int, default=100_000_000, help="in the installation")
    parser.add_argument("--memories", type=int, default=200, help="for each person")
    parser.add_argument("--active", type=float, default=0.1, help="the share of people who chat on a day")
    parser.add_argument("--turns", type=float, default=10, help="a day, for each of those")
    parser.add_argument("--peak", type=float, default=3, help="the busiest hour against the mean")
    parser.add_argument("--busy", type=float, default=0.6, help="the share of a core to use at the peak")
    parser.add_argument("--trace-days", type=int, default=90, help="the life of a trace")
    parser.add_argument("--short", action="store_true", help="to see that it runs; too few for figures")
    given = parser.parse_args()
    project(*measure(given.data, short=given.short), given)


if __name__ == "__main__":
    main()
