"""How fast recall is over HTTP, with the key, rate, policy, trace and audit event included.

The data is LoCoMo's facts and questions. Compare figures only within one run.
"""

import argparse
import random
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil

from benchmarks.recall.baselines import Asked, Bare, is_this_build, mem0
from benchmarks.recall.client import UNLIMITED, Client
from benchmarks.recall.rows import Rows
from benchmarks.recall.sets import locomo
from tests.harness.product import Product

QUICK_PARTS, LONG_PARTS = ("compare", "sizes", "clients", "backlog"), ("million", "soak")
BLOCK, CLIENTS = 20, 16


def milliseconds(seconds: list[float]) -> np.ndarray:
    return 1000 * np.percentile(seconds, [50, 99])


def report(measure: str, result: str | list[float]) -> None:
    if not isinstance(result, str):
        result = "p50 {:.1f} ms, p99 {:.1f} ms".format(*milliseconds(result))
    print(f"| {measure} | {result} |", flush=True)


class Bench:
    def __init__(self, product: Product, options: argparse.Namespace) -> None:
        self.product, self.options, self.client = product, options, Client(product)
        self.people, self.url = locomo(options.data), product.urls()["DATABASE_ADMIN_URL"]
        for person in self.people:
            self.client.remember(person)
        self.rows = Rows(self.url, [person.name for person in self.people])
        self.rows.database.execute("ANALYZE")
        self.asked = [(person.name, each.text) for person in self.people for each in person.questions]
        random.Random(1).shuffle(self.asked)
        self.wait_for_the_worker()
        self.timed(self.asked[:100])

    def timed(self, asked: Asked, client: Client | None = None) -> list[float]:
        seconds = []
        for user, query in asked:
            started = time.perf_counter()
            (client or self.client).retrieve(user, query)
            seconds.append(time.perf_counter() - started)
        return seconds

    def timed_for(self, users: list[str], count: int) -> list[float]:
        asked = [(users[number % len(users)], query) for number, (_, query) in enumerate(self.asked[:count])]
        self.timed(asked[:20])
        return self.timed(asked)

    def in_parallel(self, count: int) -> None:
        def work(first: int) -> None:
            share = [self.asked[number % len(self.asked)] for number in range(first, count, CLIENTS)]
            self.timed(share, Client(self.product))

        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(work, range(CLIENTS)))

    def wait_for_the_worker(self) -> None:
        deadline = time.monotonic() + 900
        while self.rows.count("memory_job"):
            assert time.monotonic() < deadline, "a busy worker would slow the next part"
            time.sleep(0.2)

    def compare(self) -> None:
        """The rivals take turns in short blocks, so that they share whatever else the machine is doing."""
        with ExitStack() as stack:
            rivals = {"Memsteward over HTTP": self.timed, "bare embedding and SQL": Bare(self.rows)}
            if self.options.mem0:
                report(
                    "mem0's Python", "the same build" if is_this_build(self.options.mem0) else "another build"
                )
                rivals["mem0 in-process"] = stack.enter_context(
                    mem0(self.options.mem0, self.url, self.people)
                )
            seconds = defaultdict(list)
            for run in rivals.values():
                run(self.asked[-2 * BLOCK :])
            for first in range(0, len(self.asked), BLOCK):
                for name, run in rivals.items():
                    seconds[name] += run(self.asked[first : first + BLOCK])
        for name, each in seconds.items():
            report(name, each)
        ours, *others = seconds
        for name in others:
            ratios = milliseconds(seconds[ours]) / milliseconds(seconds[name])
            report(f"Memsteward against {name}", "p50 {:.3f} times, p99 {:.3f} times".format(*ratios))

    def sizes(self) -> None:
        """Six people who write in turn get a page for nearly every row, which is the slowest to read."""
        for size, people in ((1_000, 6), (10_000, 6), (10_000, 1)):
            users = [f"size-{size}-{number}-of-{people}" for number in range(people)]
            self.rows.add_people(users, size)
            layout = "scattered" if people > 1 else "written together"
            report(f"a person with {size:,} memories, {layout}", self.timed_for(users[:1], 300))

    def clients(self) -> None:
        started, count = time.perf_counter(), 2_400
        self.in_parallel(count)
        report(
            f"{CLIENTS} clients, one web process", f"{count / (time.perf_counter() - started):.0f} a second"
        )

    def backlog(self) -> None:
        texts = [text for person in self.people for text, _ in person.memories]
        worker = psutil.Process(self.product.pid("worker"))
        worker.suspend()
        try:
            for number in range(600):
                said = " ".join(f"I {text.partition(' ')[2]}" for text in texts[number : number + 5])
                turn = {"turn_id": str(number), "conversation_id": str(number)}
                messages = [{"role": "user", "content": said}]
                status, answer = self.client.post(
                    f"busy-{number % 50}", "/v1/turns", **turn, messages=messages
                )
                assert status == 202, answer
        finally:
            worker.resume()
        before, seconds = self.rows.count("memory_job"), self.timed(self.asked)
        left = self.rows.count("memory_job")
        assert 0 < left < before, "the worker must be busy from the first recall to the last"
        report(f"while the worker drains a backlog ({before} jobs, {left} left)", seconds)
        self.wait_for_the_worker()

    def million(self) -> None:
        """People have 250 memories each. Those who are asked have their rows spread over the whole table."""
        medians = []
        for total in (10_000, 1_000_000):
            users = [
                f"crowd-{total}-{n}" for n in range((total - self.rows.count("memory_memory")) // 250 + 1)
            ]
            self.rows.add_people(users, 250)
            seconds = self.timed_for(users[:20], 700)
            medians.append(milliseconds(seconds)[0])
            report(f"{self.rows.count('memory_memory'):,} memories in the table", seconds)
        report("the larger table against the smaller", f"p50 {medians[1] / medians[0]:.2f} times")

    def soak(self) -> None:
        web, sizes = psutil.Process(self.product.pid("web")), []
        for _ in range(10):
            self.in_parallel(self.options.soak // 10)
            sizes.append(f"{web.memory_info().rss / 1e6:.0f}")
        report(
            f"the web process after each tenth of {self.options.soak:,} requests", f"{', '.join(sizes)} MB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds locomo/")
    parser.add_argument("--mem0", metavar="PYTHON", help="the Python of an environment that has mem0")
    parser.add_argument("--parts", nargs="+", choices=QUICK_PARTS + LONG_PARTS, default=QUICK_PARTS)
    parser.add_argument("--soak", type=int, default=100_000, help="requests in that part")
    options = parser.parse_args()
    if "million" in options.parts and "sizes" in options.parts[: options.parts.index("million")]:
        parser.error("`million` starts from a small table, so put it before `sizes`")
    with Product(UNLIMITED) as product:
        bench = Bench(product, options)
        print("| Measure | Result |\n|---|---|")
        for part in options.parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
