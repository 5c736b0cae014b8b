"""Time the console's pages for a person with 100 memories and with 10,000, then delete them all."""

import argparse
import itertools
import statistics
import time
from collections.abc import Callable

import httpx
import psycopg
from psycopg import sql

from tests.console.forms import fields_of
from tests.harness.client import api
from tests.harness.product import Product

OPENINGS = ("I like", "I collect", "I write about", "I teach a class on", "I want to learn about")
SUBJECTS = (
    "jazz records, old maps, sourdough, chess openings, bonsai, sailing, pottery, astronomy, Rust, "
    "fountain pens, birdsong, steam trains, opera, fossils, calligraphy, beekeeping, origami, "
    "tide pools, quilts, typefaces"
)
DELETE = "/memories/selection/delete"
RUNS = 15


def multiply(admin_url: str, times: int) -> None:
    """Copy each memory with its version and evidence, which is far quicker than writing so many."""
    with psycopg.connect(admin_url) as database:
        for table in ("memory_memory", "memory_version", "memory_evidence"):
            copy = sql.SQL("""
                INSERT INTO {table} SELECT (copy).* FROM {table} AS original, generate_series(2, %s) AS n,
                LATERAL to_jsonb(original) AS old, LATERAL jsonb_populate_record(original, jsonb_build_object(
                    'id', md5(original.id::text || n)::uuid,
                    'memory_id', md5((old->>'memory_id') || n)::uuid,
                    'text', (old->>'text') || ' ' || n,
                    'fingerprint', sha256((original.id::text || n)::bytea),
                    'curated_at', now())) AS copy""")
            database.execute(copy.format(table=sql.Identifier(table)), [times])
        database.execute("ANALYZE")


def median_ms(request: Callable[[], httpx.Response]) -> float:
    return statistics.median(request().raise_for_status().elapsed.total_seconds() for _ in range(RUNS)) * 1000


def time_pages(browser: httpx.Client, token: dict[str, str], memory: str) -> dict[str, float]:
    return {
        "The list": median_ms(lambda: browser.get("/memories")),
        "A search": median_ms(lambda: browser.post("/memories/search", data={**token, "q": "music"})),
        "One memory": median_ms(lambda: browser.get(f"/memories/{memory}")),
        "Settings": median_ms(lambda: browser.get("/settings")),
        "Selecting all": median_ms(
            lambda: browser.post("/memories/selection", data={**token, "all": "true"})
        ),
    }


def delete_all(browser: httpx.Client, token: dict[str, str]) -> float:
    started = time.monotonic()
    step = browser.post("/memories/selection", data={**token, "all": "true"})
    while step.raise_for_status().status_code == 200:
        step = browser.post(DELETE, data=fields_of(step, DELETE), headers={"HX-Request": "true"})
    return time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hundreds", type=int, default=100, help="the larger size, in hundreds of memories")
    hundreds = parser.parse_args().hundreds
    with Product() as product, api(product, product.first_key) as app:
        app.headers["X-User-Id"] = "reader"
        for words in itertools.product(OPENINGS, SUBJECTS.split(", ")):
            memory = app.post("/v1/memory", json={"text": " ".join(words)}).raise_for_status().json()["id"]
        link = httpx.URL(app.post("/v1/portal-links").json()["url"]).path
        with httpx.Client(base_url=app.base_url, timeout=120, trust_env=False) as browser:
            browser.post(link, data=fields_of(browser.get(link), link))
            token = fields_of(browser.get("/memories"), "/sign-out")
            few = time_pages(browser, token, memory)
            multiply(product.urls()["DATABASE_ADMIN_URL"], hundreds)
            assert f'data-total="{hundreds * 100}"' in browser.get("/memories").text
            many = time_pages(browser, token, memory)
            print(f"| Page | 100 memories | {hundreds * 100:,} | Ratio |\n|---|---|---|---|")
            for name, before in few.items():
                print(
                    f"| {name} | {before:.0f} ms | {many[name]:.0f} ms | {many[name] / before:.1f} |",
                    flush=True,
                )
            print(f"Deleting all took {delete_all(browser, token):.0f} s.")
            assert "Nothing remembered yet" in browser.get("/memories").text


if __name__ == "__main__":
    main()
