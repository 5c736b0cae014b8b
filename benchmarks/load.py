"""A steady mixed load on a whole `memsteward up`. It should end with no 5xx, flat memory and empty queues."""

import argparse
import random
import secrets
import statistics
import string
import sys
import threading
import time
import uuid
from collections import Counter, defaultdict
from contextlib import suppress

import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families

from tests.console.forms import fields_of
from tests.harness.product import Product

MIX = {"recall": 45, "turn": 22, "write": 10, "edit": 6, "delete": 6, "page": 10, "erasure": 1}
PAGES = ("/memories", "/inbox", "/activity", "/settings")
FACTS = (
    "I have a dog called {}.",
    "I work at {} as an engineer.",
    "My favourite restaurant is {}.",
    "I play tennis at the {} club on Sundays.",
    "I prefer to write my notes in {}.",
)
CHATTER = ("Thanks, that helps!", "What is the capital of {}?", "Can you summarise the {} report?")
QUERIES = ("what is my dog called?", "where do I work?", "book a table at {}", "any plans for Sunday?")
CLIENTS, COLUMNS = 4, 6
# Between the run's second quarter and its last. The first is for warming up.
FLAT_PERCENT = 10
DRAIN_SECONDS = 120
# A turn may replace a memory just before its edit.
REFUSED_PERCENT = 1


class Person:
    def __init__(self, user_id: str) -> None:
        self.user_id, self.memories, self.cookie = user_id, [], ""


class Client(threading.Thread):
    """Keeps to a timetable. When it falls behind it doesn't catch up, so the rate is never exceeded."""

    def __init__(self, product: Product, number: int, people: int, pause: float, ends: float) -> None:
        super().__init__(daemon=True)
        self.http = httpx.Client(base_url=product.url, timeout=60, trust_env=False)
        self.key, self.pause, self.ends = product.first_key, pause, ends
        self.random = random.Random(number)
        self.people = [Person(f"person-{number}-{each}") for each in range(people)]
        self.answers: list[tuple[str, int, float]] = []
        self.action, self.finished = "", False

    def run(self) -> None:
        while (began := time.monotonic()) < self.ends:
            person = self.random.choice(self.people)
            (self.action,) = self.random.choices(list(MIX), list(MIX.values()))
            if self.action in ("edit", "delete") and not person.memories:
                self.action = "write"
            try:
                getattr(self, self.action)(person)
            except httpx.TransportError:
                self.answers.append((self.action, 0, time.monotonic() - began))
            time.sleep(max(0, began + self.pause - time.monotonic()))
        self.finished = True

    def send(self, method: str, path: str, **options) -> httpx.Response:
        response = self.http.request(method, path, **options)
        self.answers.append((self.action, response.status_code, response.elapsed.total_seconds()))
        return response

    def api(self, person: Person, method: str, path: str, **body) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self.key}", "X-User-Id": person.user_id}
        return self.send(method, path, json=body or None, headers=headers)

    def one_of(self, sentences: tuple[str, ...]) -> str:
        name = "".join(self.random.choices(string.ascii_lowercase, k=7)).title()
        return self.random.choice(sentences).format(name)

    def recall(self, person: Person) -> None:
        self.api(person, "POST", "/v1/memory/retrieve", query=self.one_of(QUERIES))

    def turn(self, person: Person) -> None:
        messages = [
            {"role": "user", "content": self.one_of(FACTS + CHATTER)},
            {"role": "assistant", "content": "Of course."},
        ]
        turn_id = uuid.uuid4().hex
        self.api(person, "POST", "/v1/turns", turn_id=turn_id, conversation_id=turn_id[0], messages=messages)

    def write(self, person: Person) -> None:
        response = self.api(person, "POST", "/v1/memory", text=self.one_of(FACTS))
        if response.status_code == 201:
            person.memories.append(response.json()["id"])

    def edit(self, person: Person) -> None:
        self.api(person, "PATCH", f"/v1/memory/{person.memories[-1]}", text=self.one_of(FACTS))

    def delete(self, person: Person) -> None:
        self.api(person, "DELETE", f"/v1/memory/{person.memories.pop(0)}")

    def erasure(self, person: Person) -> None:
        self.api(person, "POST", "/v1/erasures")
        self.people[self.people.index(person)] = Person(f"person-{uuid.uuid4().hex}")

    def page(self, person: Person) -> None:
        person.cookie = person.cookie or self.sign_in(person)
        self.send("GET", self.random.choice(PAGES), headers={"Cookie": person.cookie})

    def sign_in(self, person: Person) -> str:
        link = self.api(person, "POST", "/v1/portal-links")
        if not link.is_success:
            return ""
        path = httpx.URL(link.json()["url"]).path
        self.http.cookies.clear()
        if (page := self.send("GET", path)).is_success:
            self.send("POST", path, data=fields_of(page, path))
        return "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())


def megabytes(product: Product) -> dict[str, float]:
    """Resident memory. PostgreSQL's processes come and go, and share theirs, so it has one private total."""
    sizes: defaultdict[str, float] = defaultdict(float)
    for name in ("web", "worker", "beat", "redis", "postgres"):
        with suppress(psutil.Error):
            leader = psutil.Process(product.pid(name))
            for process in (leader, *leader.children(recursive=True)):
                with suppress(psutil.Error):
                    if name == "postgres":
                        sizes[name] += process.memory_full_info().uss / 1e6
                    else:
                        sizes[f"{name} {process.pid}"] = process.memory_info().rss / 1e6
    return dict(sizes)


def backlog(product: Product) -> dict[str, float]:
    """The gauges of /metrics that are not zero."""
    headers = {"Authorization": f"Bearer {product.env['MEMSTEWARD_METRICS_TOKEN']}"}
    text = httpx.get(f"{product.url}/metrics", headers=headers, timeout=60, trust_env=False).text
    gauges = {
        " ".join([sample.name.removeprefix("memsteward_"), *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
        if sample.name.startswith(("memsteward_queue_", "memsteward_oldest_"))
    }
    assert gauges, "/metrics could not read the queues"
    return {name: round(value, 1) for name, value in gauges.items() if value}


def report_answers(answers: list[tuple[str, int, float]], seconds: float) -> bool:
    print(f"\n{len(answers):,} requests, {len(answers) / seconds:.1f} a second")
    print(f"{'':10}{'requests':>9}{'p50 ms':>9}{'p99 ms':>9}  statuses")
    for action in MIX:
        if times := sorted(taken * 1000 for name, _, taken in answers if name == action):
            statuses = dict(sorted(Counter(status for name, status, _ in answers if name == action).items()))
            middle, tail = times[len(times) // 2], times[len(times) * 99 // 100]
            print(f"{action:10}{len(times):9,}{middle:9.0f}{tail:9.0f}  {statuses}")
    failed = sum(status >= 500 for _, status, _ in answers)
    unanswered = sum(status == 0 for _, status, _ in answers)
    # A product that refused everything would otherwise pass.
    refused = sum(400 <= status < 500 for _, status, _ in answers)
    print(f"5xx: {failed}; unanswered: {unanswered}; 4xx: {refused}")
    return not (failed or unanswered or refused > len(answers) * REFUSED_PERCENT / 100)


def report_memory(samples: list[dict[str, float]], minutes: float) -> bool:
    last, flat = len(samples) - 1, True
    places = [last * column // (COLUMNS - 1) for column in range(COLUMNS)]
    print(f"\n{'MB at minute':16}" + "".join(f"{minutes * at / last:7.1f}" for at in places) + "   growth")
    for name in samples[0]:
        sizes = [sample.get(name, 0) for sample in samples]
        quarter = len(sizes) // 4
        growth = 100 * (
            statistics.median(sizes[-quarter:]) / (statistics.median(sizes[quarter : 2 * quarter]) or 1) - 1
        )
        print(f"{name:16}" + "".join(f"{sizes[at]:7.0f}" for at in places) + f"{growth:+8.1f}%")
        # A size of zero is a process that ended.
        flat &= name == "postgres" or (growth <= FLAT_PERCENT and sizes[-1] > 0)
    return flat


def report_queues(product: Product, seen: list[dict[str, float]]) -> bool:
    names = sorted({name for sample in seen for name in sample if "seconds" in name})
    print("\nHighest:", {name: max(sample.get(name, 0) for sample in seen) for name in names} or "no lag")
    began, left = time.monotonic(), backlog(product)
    print("Queues when the load stopped:", left or "empty")
    while left and time.monotonic() < began + DRAIN_SECONDS:
        time.sleep(1)
        left = backlog(product)
    print(f"Queues {time.monotonic() - began:.0f} s later:", left or "empty")
    return not left


def positive(text: str) -> float:
    if not 0 < (value := float(text)) < 1e6:
        raise argparse.ArgumentTypeError("must be above 0")
    return value


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=positive, default=20)
    parser.add_argument("--rate", type=positive, default=20, help="actions a second, at most")
    parser.add_argument("--people", type=positive, default=100)
    parser.add_argument("--port", type=int, help="on loopback; default: a free one")
    options = parser.parse_args()
    seconds, people = options.minutes * 60, max(1, int(options.people) // CLIENTS)
    with Product({"MEMSTEWARD_METRICS_TOKEN": secrets.token_hex(16)}, port=options.port) as product:
        began = time.monotonic()
        clients = [
            Client(product, n, people, CLIENTS / options.rate, began + seconds) for n in range(CLIENTS)
        ]
        for client in clients:
            client.start()
        sizes, queues, steps = [], [], max(8, int(seconds / 10))
        for step in range(steps + 1):
            time.sleep(max(0, began + seconds * step / steps - time.monotonic()))
            sizes.append(megabytes(product))
            queues.append(backlog(product))
        for client in clients:
            client.join()
        checks = {
            "the clients ran to the end": all(client.finished for client in clients),
            "requests served": report_answers(
                [each for client in clients for each in client.answers], seconds
            ),
            "flat memory": report_memory(sizes, options.minutes),
            "empty queues": report_queues(product, queues),
        }
        logged = [line for line in product.output.splitlines() if " | " in line or "restarting" in line]
    print(f"\nLines logged: {len(logged)}", *logged[:10], sep="\n")
    print("; ".join(f"{name}: {'yes' if passed else 'NO'}" for name, passed in checks.items()))
    return not all(checks.values())


if __name__ == "__main__":
    sys.exit(main())
