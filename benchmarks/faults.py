"""Kill each process in turn under a steady mix of writes, turns and deletes, then count what was lost."""

import argparse
import random
import statistics
import sys
import time

import httpx

from tests.harness.client import api
from tests.harness.faults import UNLIMITED, Mix, down, flush_redis, wait_for_health
from tests.harness.product import Product

VICTIMS = ("worker", "web", "redis", "postgres")
PEOPLE = 4
# The worker runs at low priority, so on a busy machine it takes minutes to start and to catch up.
PATIENCE_SECONDS = 300


def time_refusals(client: httpx.Client) -> list[float]:
    answers = [client.get("/v1/memory") for _ in range(20)]
    assert {answer.status_code for answer in answers} == {503}
    return [answer.elapsed.total_seconds() * 1000 for answer in answers]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rounds",
        type=int,
        choices=range(1, 100),
        metavar="N",
        default=2,
        help="each kills all four and flushes Redis",
    )
    rounds, chance = parser.parse_args().rounds, random.Random(0)
    refusals: list[float] = []
    with Product(UNLIMITED) as product, api(product, product.first_key) as client:
        redis_url = product.urls()["REDIS_URL"]
        with Mix(product, product.first_key, PEOPLE) as mix:
            for _ in range(rounds):
                for name in VICTIMS:
                    mix.wait_for_more(chance.randint(20, 60))
                    with down(product, name):
                        if name == "postgres":
                            refusals += time_refusals(client)
                        elif name == "web":
                            time.sleep(1)
                        else:
                            mix.wait_for_more(40)
                    wait_for_health(product, PATIENCE_SECONDS)
                mix.wait_for_more(40)
                flush_redis(redis_url)
        broken = mix.reckon(PATIENCE_SECONDS)

    print(f"kill -9: {rounds * len(VICTIMS)}; flushes of Redis: {rounds}")
    print("acknowledged: " + ", ".join(f"{count:,} {name}" for name, count in mix.done().items()))
    print(f"requests repeated: {sum(client.repeats for client in mix.clients):,}")
    print(", ".join(f"{name}: {count}" for name, count in broken.items()))
    median, slowest = statistics.median(refusals), max(refusals)
    print(f"503 while PostgreSQL is down: median {median:.0f} ms, slowest {slowest:.0f} ms")
    for surprise in (surprise for client in mix.clients for surprise in client.surprises):
        print(surprise)
    return any(broken.values())


if __name__ == "__main__":
    sys.exit(main())
