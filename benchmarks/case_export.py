"""Export a case of 100,000 memories from a running product, and report each process's peak memory (Linux)."""

import argparse
import hashlib
import itertools
import json
import re
import time
import zipfile
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import httpx
import psutil
import psycopg

from benchmarks.console import OPENINGS, SUBJECTS, multiply
from tests.harness.client import api
from tests.harness.product import Product

LIMIT_MB = 300
CUSTODIANS = [f"custodian-{number}" for number in range(len(OPENINGS))]


def peak_mb(product: Product, name: str) -> float:
    """The kernel's high-water mark of resident memory, for the program's largest process."""
    parent = psutil.Process(product.pid(name))
    statuses = (Path(f"/proc/{each.pid}/status").read_text() for each in (parent, *parent.children()))
    return max(int(kb) for status in statuses for kb in re.findall(r"VmHWM:\s+(\d+)", status)) * 1024 / 1e6


def load(product: Product, hundreds: int) -> None:
    with api(product, product.first_key) as app:
        people = zip(CUSTODIANS, OPENINGS, strict=True)
        for (custodian, opening), subject in itertools.product(people, SUBJECTS.split(", ")):
            body = {"text": f"{opening} {subject}"}
            app.post("/v1/memory", json=body, headers={"X-User-Id": custodian}).raise_for_status()
    url = product.urls()["DATABASE_ADMIN_URL"]
    with psycopg.connect(url) as database:
        database.execute("UPDATE memory_memory SET curated_at = now()")
        database.execute(
            "UPDATE memory_evidence SET quote = 'As I have said before, this is a thing of mine.'"
        )
    multiply(url, hundreds)


def finished(staff: httpx.Client, route: str) -> Any:
    while (state := staff.get(route).raise_for_status().json())["status"] in ("queued", "running"):
        time.sleep(0.5)
    return state


def check(file: IO[bytes], records: int) -> None:
    with zipfile.ZipFile(file) as archive:
        manifest = json.loads(archive.read("manifest.json"))
        assert manifest["counts"]["records"] == records
        assert len(manifest["files"]) == len(archive.namelist()) - 1 == 2 * records + 2
        assert archive.read("DATA/records.dat").count(b"\n") == records + 1
        for each in manifest["files"]:
            assert hashlib.sha256(archive.read(each["path"])).hexdigest() == each["sha256"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--hundreds", type=int, default=1_000, help="the case's size, in hundreds of memories"
    )
    hundreds = parser.parse_args().hundreds
    with Product() as product, TemporaryFile() as file:
        load(product, hundreds)
        with psycopg.connect(product.urls()["DATABASE_ADMIN_URL"]) as database:
            ((slug,),) = database.execute("SELECT slug FROM accounts_organisation")
        before = {name: peak_mb(product, name) for name in ("worker", "web")}
        with api(product, product.create_key(slug, "--admin")) as staff:
            body = {"name": "Benchmark", "custodians": CUSTODIANS, "hold": True}
            case = staff.post("/v1/admin/cases", json=body).raise_for_status().json()["id"]
            started = time.monotonic()
            asked = staff.post(f"/v1/admin/cases/{case}/exports", json={}).raise_for_status().json()["id"]
            export = finished(staff, f"/v1/admin/exports/{asked}")
            seconds = time.monotonic() - started
            with staff.stream("GET", export["download_url"]) as download:
                file.writelines(download.raise_for_status().iter_bytes())
        after = {name: peak_mb(product, name) for name in before}
        check(file, hundreds * 100)
    print(f"{export['records']:,} records, {export['size'] / 1e6:.0f} MB, built in {seconds:.0f} s.")
    print("| Process | Peak before | Peak after |\n|---|---|---|")
    for name in before:
        print(f"| {name} | {before[name]:.0f} MB | {after[name]:.0f} MB |")
    if max(after.values()) >= LIMIT_MB:
        raise SystemExit(f"A process passed {LIMIT_MB} MB.")


if __name__ == "__main__":
    main()
