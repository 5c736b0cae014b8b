"""A steady mix of writes, turns and deletes on a real product, faults to do to it, and the reckoning."""

import os
import random
import signal
import string
import threading
import time
import uuid
from collections import Counter
from contextlib import contextmanager, suppress

import httpx
import psutil
import redis

from memsteward.embedded.processes import wait_until
from tests.harness.client import api, is_healthy

UNLIMITED = {"MEMSTEWARD_REQUESTS_PER_MINUTE": "1000000"}


class Client(threading.Thread):
    """One person's app. It repeats a request, under the same Idempotency-Key, until it is acknowledged."""

    def __init__(self, product, key, number):
        super().__init__(daemon=True)
        self.http, self.random = api(product, key, f"person-{number}"), random.Random(number)
        self.stopping = threading.Event()
        self.written, self.deleted, self.turns = {}, {}, []
        self.repeats, self.surprises = 0, []

    def run(self):
        while not self.stopping.wait(0.05):
            self.random.choice([self.write, self.write, self.tell, self.tell, self.delete])()

    def acknowledged(self, status, method, path, body=None):
        headers = {"Idempotency-Key": uuid.uuid4().hex}
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                response = self.http.request(method, path, json=body, headers=headers)
                if response.status_code == status:
                    return response
                if response.status_code != 503:
                    self.surprises.append(f"{method} {path} answered {response.status_code}")
                    return None
            self.repeats += 1
            time.sleep(0.1)
        self.surprises.append(f"{method} {path} was never acknowledged")
        return None

    def _fact(self):
        """Each in a scope of its own, so that none is merged into another or supersedes it."""
        name = "".join(self.random.choices(string.ascii_lowercase, k=7)).title()
        return f"I have a dog called {name}.", name

    def write(self):
        text, scope = self._fact()
        if response := self.acknowledged(201, "POST", "/v1/memory", {"text": text, "scope": scope}):
            self.written[response.json()["id"]] = scope

    def tell(self):
        text, name = self._fact()
        messages = [{"role": "user", "content": text}]
        turn = {"turn_id": name, "conversation_id": name, "scope": name, "messages": messages}
        if self.acknowledged(202, "POST", "/v1/turns", turn):
            self.turns.append(name)

    def delete(self):
        if self.written:
            memory_id = self.random.choice(list(self.written))
            if self.acknowledged(204, "DELETE", f"/v1/memory/{memory_id}"):
                self.deleted[memory_id] = self.written.pop(memory_id)

    def stored(self):
        found, url = Counter(), "/v1/memory?limit=500"
        while url:
            page = self.acknowledged(200, "GET", url).json()
            found.update(memory["scope"] for memory in page["items"])
            url = page["next"]
        return found

    def reckon(self, patience):
        def status(turn):
            return self.acknowledged(200, "GET", f"/v1/turns/{turn}").json()["status"]

        deadline, unfinished = time.monotonic() + patience, []
        for turn in self.turns:
            while status(turn) == "queued" and time.monotonic() < deadline:
                time.sleep(0.5)
            if status(turn) != "done":
                unfinished.append(turn)
        stored, expected = self.stored(), [*self.written.values(), *self.turns]
        return Counter(
            {
                "lost": sum(stored[scope] == 0 for scope in expected),
                "doubled": sum(stored[scope] > 1 for scope in expected),
                "unfinished turns": len(unfinished),
                "deletes undone": sum(stored[scope] for scope in self.deleted.values()),
                "unexpected answers": len(self.surprises),
            }
        )


class Mix:
    def __init__(self, product, key, people):
        self.clients = [Client(product, key, number) for number in range(people)]

    def __enter__(self):
        for client in self.clients:
            client.start()
        return self

    def __exit__(self, *_):
        for client in self.clients:
            client.stopping.set()
        for client in self.clients:
            client.join()

    def done(self):
        """What has been acknowledged so far."""
        return {
            "writes": sum(len(client.written) + len(client.deleted) for client in self.clients),
            "turns": sum(len(client.turns) for client in self.clients),
            "deletes": sum(len(client.deleted) for client in self.clients),
        }

    def wait_for_more(self, count):
        target = sum(self.done().values()) + count
        assert wait_until(lambda: sum(self.done().values()) >= target, 90), (
            "Nothing is acknowledged any more."
        )

    def reckon(self, patience=90):
        """How often each promise was broken."""
        total = Counter()
        for client in self.clients:
            total.update(client.reckon(patience))
            client.http.close()
        return dict(total)


def kill(product, name):
    """kill -9 one of this product's processes with all its children, as a power cut would."""
    process = psutil.Process(product.pid(name))
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            each.kill()
    return process.pid


@contextmanager
def down(product, name):
    """Kill a process and keep it dead, by freezing the `up` that would restart it."""
    os.kill(product.process.pid, signal.SIGSTOP)
    try:
        killed = kill(product, name)
        yield
    finally:
        os.kill(product.process.pid, signal.SIGCONT)
    assert wait_until(lambda: product.pid(name) not in (killed, None), 60), product.output


def flush_redis(url):
    with redis.from_url(url) as broker:
        broker.flushall()


def wait_for_health(product, patience=90):
    """It asks seldom: the worker yields to the web server, so on a busy machine each probe delays it."""
    deadline = time.monotonic() + patience
    while not is_healthy(product):
        assert time.monotonic() < deadline, product.output
        time.sleep(0.5)
