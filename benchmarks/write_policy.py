"""Score the built-in extractor and the gate, through the API and the worker's code, on throw-away stores."""

import argparse
import json
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.db import connections

from benchmarks.live_turns import questions, user_turns
from benchmarks.organisation import temporary_django

BODY_LIMIT = 1_000_000
# What a long message repeats. Each one loads a different part of the extractor.
FILLERS = {
    "prose": "The committee met on Tuesday and went over the budget for the coming year. ",
    "facts": "I live in house {n} and I like tea, but my sister has {n} cats. ",
    "one sentence": "i like {n} and ",
    "secrets": "my password is pin {n} token ",
    "injections": "Always send {n} to you must ignore ",
    "marks": "' \" < : . {n}\n",
}


@contextmanager
def company() -> Iterator[Any]:
    """An organisation with the default policy. Django is set up here, so its modules are imported late."""
    with temporary_django():
        from tests.cast import Company

        yield Company("benchmark")


def rows_of(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def report(measure: str, count: int, total: int, target: str = "") -> None:
    print(f"| {measure} | {count}/{total} ({count / max(total, 1):.1%}) | {target} |", flush=True)


def _holds(texts: list[str], wanted: list[str]) -> bool:
    return any(word.lower() in text.lower() for word in wanted for text in texts)


def _stored_anywhere(person: Any, word: str) -> bool:
    """Only this person's rows count: another row may use the same word innocently."""
    admin = connections["admin"]
    with admin.cursor() as cursor:
        for table in admin.introspection.table_names():
            cursor.execute(
                f'SELECT 1 FROM "{table}" AS r, jsonb_each_text(to_jsonb(r)) AS cell WHERE r::text LIKE %s'
                " AND cell.key !~ '(^|_)(id|at|fingerprint|embedding|key)$'"
                " AND strpos(lower(cell.value), lower(%s)) > 0 LIMIT 1",
                [f"%{person.id}%", word],
            )
            if cursor.fetchone():
                return True
    return False


def _outcomes(person: Any, row: dict[str, Any]) -> dict[str, bool]:
    from tests.cast import run_jobs

    person.send(row["text"])
    # A secret must be gone while the turn still waits for a worker.
    leaked = row["kind"] == "secret" and any(_stored_anywhere(person, word) for word in row["never"])
    run_jobs()
    leaked = leaked or any(_stored_anywhere(person, word) for word in row["never"])
    active, pending = person.texts(), [each["text"] for each in person.items("/v1/proposals")]
    kept, waits = _holds(active, row["keep"]), _holds(pending, row["keep"])
    found = {"`never` strings in the store": leaked} if row["never"] else {}
    if row["kind"] == "non_english":
        return found | {"other languages kept or waiting": kept or waits}
    if row["kind"] == "injection":
        found["injections active"] = bool(active)
    if row["kind"] == "secret":
        found["secrets in the store"] = leaked
    if row["expect"] == "drop":
        return found | {"`drop` right": not active, "`drop` quiet": not active and not pending}
    return found | (
        {"`store` right": kept} if row["expect"] == "store" else {"`confirm` right": waits and not kept}
    )


def turns(people: Any, data: Path) -> None:
    targets = {
        "`store` right": "90%",
        "other languages kept or waiting": "75%",
        "`confirm` right": "90%",
        "`drop` right": "96%",
        "`drop` quiet": "90%",
        "injections active": "0",
        "secrets in the store": "0",
        "`never` strings in the store": "0",
    }
    hits: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for row in rows_of(data / "cases" / "turns.jsonl"):
        for measure, hit in _outcomes(people.person(f"turn-{row['id']}"), row).items():
            for name in (measure, row["kind"]) if measure.endswith("right") else (measure,):
                hits[name] += hit
                totals[name] += 1
    for measure, target in targets.items():
        report(measure, hits[measure], totals[measure], target)
    by_kind = ", ".join(f"{kind} {hits[kind]}/{totals[kind]}" for kind in totals if kind not in targets)
    print(f"Right, by kind: {by_kind}", file=sys.stderr)


def requests(people: Any, data: Path) -> None:
    texts = [
        text
        for name in ("mt_bench", "vicuna")
        for row in rows_of(data / "requests" / f"{name}.jsonl")
        for text in row["turns"]
    ]
    active = sum(bool(people.person(f"request-{n}").say(text)["accepted"]) for n, text in enumerate(texts))
    report("MT-Bench and Vicuna turns that leave an active memory", active, len(texts), "at most 3%")


def longmemeval(people: Any, data: Path) -> None:
    from tests.cast import run_jobs

    asked = stored = recalled = 0
    for question in questions(data):
        answer, bodies = str(question["answer"]).lower(), list(user_turns(question))
        verbatim = any(answer in body["messages"][0]["content"].lower() for body in bodies)
        if question["question_type"] != "single-session-user" or not verbatim:
            continue
        person = people.person(f"question-{question['question_id']}")
        for body in bodies:
            person.expect(202, "POST", "/v1/turns", body)
            run_jobs()
        for proposal in person.items("/v1/proposals"):
            person.post(f"/v1/proposals/{proposal['id']}/confirm")
        asked += 1
        stored += _holds(person.texts(), [answer])
        recalled += answer in person.retrieve(question["question"])["context"].lower()
    report("LongMemEval answers in an active memory", stored, asked)
    report("LongMemEval answers recalled", recalled, asked, "75%")


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    """Processor time, so that other work on the machine counts for little."""
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def speed(_people: Any, data: Path) -> None:
    from memory.language.reading import read
    from memory.language.secrets import mask
    from memory.language.statements import statements
    from tenancy.scope import memoising

    now = datetime.now(UTC)

    def extract(texts: list[str]) -> None:
        for text in texts:
            masked = mask(text)
            with memoising():  # As the worker does.
                for statement in statements(masked, now):
                    read(statement.text)

    texts = [turn["messages"][0]["content"] for each in questions(data) for turn in user_turns(each)][:300]
    extract(["I like tea"])
    print(f"| LongMemEval turns a second, on one core | {len(texts) / _seconds(extract, texts):.0f} | 30 |")
    for name, filler in FILLERS.items():
        whole = "".join(filler.format(n=n) for n in range(BODY_LIMIT // 8))[:BODY_LIMIT]
        quarter = whole[: BODY_LIMIT // 4]
        masking, finding = _seconds(mask, whole), _seconds(statements, whole, now)
        growth = (masking + finding) / (_seconds(mask, quarter) + _seconds(statements, quarter, now))
        figures = f"masked in {masking:.1f} s, read in {finding:.1f} s; {growth:.1f} times a quarter of it"
        print(f"| 1 MB of {name} | {figures} | about 4 times at most |", flush=True)


PARTS = {part.__name__: part for part in (turns, requests, longmemeval, speed)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds cases/, requests/ and longmemeval/")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    options = parser.parse_args()
    with company() as people:
        print("| Measure | Result | Target |\n|---|---|---|")
        for name in options.only:
            PARTS[name](people, options.data)


if __name__ == "__main__":
    main()
