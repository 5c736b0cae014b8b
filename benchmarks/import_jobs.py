"""Import a large generated ChatGPT export, and watch the worker's memory and the wait for live turns."""

import argparse
import json
import random
import statistics
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

import httpx
import psutil

from benchmarks.imports import Prose
from tests.harness.client import api
from tests.harness.faults import UNLIMITED
from tests.harness.product import Product
from tests.transfer.samples import START, chatgpt_chat, chatgpt_message

MB = 1 << 20
EXCHANGES_A_CHAT = 10
THINGS = ["kayak", "cello", "telescope", "loom", "tandem", "kiln", "drone", "canoe", "lathe", "banjo"]
TOPICS = ["sorting a list", "sourdough", "tide tables", "compound interest", "the Baltic", "mulching"]


def _message(chance: random.Random) -> str:
    """One in ten states a fact."""
    question = f"Can you explain {chance.choice(TOPICS)} in {chance.randrange(2, 900)} words?"
    name = "".join(chance.choice("bdklmnrst") + chance.choice("aeiou") for _ in range(3)).title()
    return f"I own a {chance.choice(THINGS)} called {name}. {question}" if chance.random() < 0.1 else question


def generate(path: Path, megabytes: int, answer_words: int) -> None:
    chance = random.Random(megabytes)
    prose = Prose()
    with path.open("w") as file:
        number = 0
        while file.tell() < megabytes * MB:
            messages = [
                each
                for _ in range(EXCHANGES_A_CHAT)
                for each in (_message(chance), chatgpt_message("assistant", prose(answer_words)))
            ]
            chat = chatgpt_chat(*messages, id=f"chat-{number}", at=START - timedelta(hours=number))
            file.write(("," if number else "[") + json.dumps(chat))
            number += 1
        file.write("]")


class Worker(threading.Thread):
    """Samples the resident memory of all the worker's processes together."""

    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        main = psutil.Process(pid)
        self.processes = [main, *main.children()]
        # It reports ready while its processes may still be loading the model.
        spent = -1.0
        while self.cpu_seconds() - spent > 0.1:
            spent = self.cpu_seconds()
            time.sleep(3)
        self.idle = self.peak = self._resident()
        self.start()

    def _resident(self) -> int:
        return sum(each.memory_info().rss for each in self.processes)

    def cpu_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in self.processes)

    def run(self) -> None:
        with suppress(psutil.Error):
            while True:
                self.peak = max(self.peak, self._resident())
                time.sleep(0.05)


def turn_times(
    client: httpx.Client, people: list[str], more: Callable[[int], bool]
) -> dict[str, list[float]]:
    """From sending a turn until it is done, in milliseconds."""
    chance, rounds = random.Random(0), 0
    times: dict[str, list[float]] = {person: [] for person in people}
    while more(rounds):
        rounds += 1
        for person in people:
            turn_id, began, headers = uuid.uuid4().hex, time.perf_counter(), {"X-User-Id": person}
            text = f"I own a {chance.choice(THINGS)} called Live{turn_id[:4]}."
            turn = {
                "turn_id": turn_id,
                "conversation_id": turn_id,
                "messages": [{"role": "user", "content": text}],
            }
            client.post("/v1/turns", json=turn, headers=headers).raise_for_status()
            while client.get(f"/v1/turns/{turn_id}", headers=headers).json()["status"] == "queued":
                time.sleep(0.01)
            times[person].append(1000 * (time.perf_counter() - began))
            time.sleep(0.1)
    return times


def send(client: httpx.Client, path: Path, person: str) -> Callable[[], dict[str, Any]]:
    """Returns a function that gives the import's report."""
    headers = {"X-User-Id": person}
    with path.open("rb") as file:
        sent = client.post("/v1/imports", files={"file": file}, headers=headers, timeout=600)
    url = f"/v1/imports/{sent.raise_for_status().json()['id']}"
    return lambda: dict(client.get(url, headers=headers).json())


def _is_reading(report: dict[str, Any]) -> bool:
    return report["status"] in ("queued", "running") and not report["user_messages"]


def reading(client: httpx.Client, worker: Worker, path: Path, gate_seconds: float) -> str:
    """The import is cancelled after a while at the gate, whose batches are all alike."""
    person = uuid.uuid4().hex
    began, report = worker.cpu_seconds(), send(client, path, person)
    while _is_reading(report()):
        time.sleep(0.2)
    spent, until = worker.cpu_seconds() - began, time.monotonic() + gate_seconds
    while (found := report())["status"] == "running" and time.monotonic() < until:
        time.sleep(0.5)
    assert found["status"] != "failed", found["detail"]
    client.post(f"/v1/imports/{found['id']}/cancel", headers={"X-User-Id": person}).raise_for_status()
    return (
        f"{path.stat().st_size / MB:.0f} MB, {found['user_messages']:,} messages: "
        f"read in {spent:.1f} CPU seconds, {found['progress']}% done {gate_seconds:.0f} s later; "
        f"peak {(worker.peak - worker.idle) / MB:.0f} MB above the idle worker's {worker.idle / MB:.0f} MB"
    )


def live_turns(client: httpx.Client, path: Path, turns: int) -> Iterator[str]:
    """Three people import at once, which is as many as the worker has processes."""
    people = ["importer", "bystander"]
    phases = {"idle": turn_times(client, people, lambda done: done < turns)}
    report = send(client, path, "importer")
    phases["a file is read"] = turn_times(client, people, lambda done: done < turns and _is_reading(report()))
    while _is_reading(report()):
        time.sleep(0.2)
    phases["it is at the gate"] = turn_times(client, people, lambda done: done < turns)
    for other in ("second", "third"):
        send(client, path, other)
    phases["three imports run"] = turn_times(client, people, lambda done: done < turns)
    assert report()["status"] == "running", "The import ended too soon. Give it more megabytes."
    for phase, times in phases.items():
        for person, taken in times.items():
            middle, idle = statistics.median(taken), statistics.median(phases["idle"][person])
            yield (
                f"{phase}, {person}'s {len(taken)} turns: p50 {middle:.0f} ms ({middle / idle:.1f} of idle), "
                f"longest {max(taken):.0f} ms"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--megabytes", type=int, nargs="+", default=[125, 500], help="the last is used for turns"
    )
    parser.add_argument("--answer-words", type=int, default=1_500)
    parser.add_argument("--gate-seconds", type=float, default=15)
    parser.add_argument("--turns", type=int, default=40)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Product(UNLIMITED) as product,
        api(product, product.first_key) as client,
    ):
        path, worker = Path(folder, "conversations.json"), Worker(product.pid("worker"))
        for megabytes in options.megabytes:
            generate(path, megabytes, options.answer_words)
            print(reading(client, worker, path, options.gate_seconds), flush=True)
        print(*live_turns(client, path, options.turns), sep="\n")


if __name__ == "__main__":
    main()
