"""Score merging, superseding and conflicts through the API, on throw-away stores."""

import argparse
import json
import statistics
import time
from collections import Counter
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connections

from benchmarks.write_policy import company, report, rows_of

FULL_STORE = 19_900
TIMED_WRITES = 40


def _outcomes(person: Any, row: dict[str, str]) -> dict[str, bool]:
    for text in (row["old"], row["new"]):
        person.post("/v1/memory", {"text": text})
    active, asked = person.texts(), bool(person.items("/v1/conflicts"))
    if row["relation"] == "duplicate":
        return {"duplicates merged": len(active) == 1}
    if row["relation"] == "update":
        replaced = active == [row["new"]]
        return {"updates replaced or surfaced": replaced or asked, "updates replaced": replaced}
    return {"compatible pairs that keep both": len(active) == 2, "false alarms": asked}


def score_pairs(organisation: Any, data: Path) -> None:
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for number, row in enumerate(rows_of(data / "cases" / "pairs.jsonl")):
        for measure, held in _outcomes(organisation.person(f"pair-{number}"), row).items():
            right[measure] += held
            total[measure] += 1
    for measure, target in (
        ("updates replaced or surfaced", "85%"),
        ("updates replaced", ""),
        ("compatible pairs that keep both", "97%"),
        ("false alarms", "at most 15%"),
        ("duplicates merged", "70%"),
    ):
        report(measure, right[measure], total[measure], target)


def _observations(conversation: dict[str, Any]) -> set[str]:
    return {
        text
        for session in conversation["observation"].values()
        for notes in session.values()
        for text, *_ in notes
    }


def score_locomo(organisation: Any, data: Path) -> None:
    """Hundreds of notes on two people, nearly all of which should be left alone."""
    written = retired = conflicts = 0
    conversations = json.loads((data / "locomo" / "first-five.json").read_text(encoding="utf-8"))
    for number, conversation in enumerate(conversations):
        person = organisation.person(f"locomo-{number}")
        for text in sorted(_observations(conversation)):
            written += person.post("/v1/memory", {"text": text}).status_code in (200, 201)
        retired += len(person.texts("status=superseded&limit=500"))
        conflicts += len(person.items("/v1/conflicts?limit=500"))
    report("LoCoMo observations merged or superseded", retired, written)
    report("LoCoMo observations that open a conflict", conflicts, written)


def _fill(person: Any) -> None:
    from memory.models import Memory

    person.remember("I keep a notebook")
    own = ("id", "created_at")
    columns = ", ".join(field.column for field in Memory._meta.concrete_fields if field.name not in own)
    with connections["admin"].cursor() as cursor:
        cursor.execute(
            f"""INSERT INTO memory_memory (id, created_at, {columns})
                SELECT gen_random_uuid(), created_at - n * interval '1 second', {columns}
                FROM memory_memory, generate_series(1, %s) AS n WHERE owner_id = %s""",
            [FULL_STORE, person.id],
        )
        cursor.execute("VACUUM ANALYZE memory_memory")


def time_writes(organisation: Any) -> None:
    full, small = organisation.person("full"), organisation.person("small")
    _fill(full)
    seconds: dict[Any, list[float]] = {full: [], small: []}
    for number in range(TIMED_WRITES):
        for person, times in seconds.items():
            start = time.perf_counter()
            person.remember(f"I own guitar number {number}")
            times.append(time.perf_counter() - start)
    slow, quick = (statistics.median(times) * 1000 for times in seconds.values())
    print(f"| median write, {FULL_STORE:,} memories against a new store | {slow:.0f} ms / {quick:.0f} ms | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds cases/ and locomo/")
    data = parser.parse_args().data
    with company() as organisation:
        settings.REQUESTS_PER_MINUTE = 1_000_000
        print("| Measure | Result | Target |\n|---|---|---|")
        score_pairs(organisation, data)
        score_locomo(organisation, data)
        time_writes(organisation)


if __name__ == "__main__":
    main()
