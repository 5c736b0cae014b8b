"""Send LongMemEval's user turns through a real server and worker, and count how they end."""

import argparse
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from tests.harness.client import api
from tests.harness.product import Product

PATIENCE_SECONDS = 900


def questions(data: Path) -> list[dict[str, Any]]:
    with (data / "longmemeval" / "evidence_turns.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def user_turns(question: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Bodies for POST /v1/turns, one conversation for each session."""
    for number, session in enumerate(question["evidence_sessions"]):
        occurred_at = datetime.strptime(session["date"], "%Y/%m/%d (%a) %H:%M").replace(tzinfo=UTC)
        for position, message in enumerate(session["turns"]):
            if message["role"] == "user":
                yield {
                    "turn_id": f"{number}-{position}",
                    "conversation_id": str(number),
                    "occurred_at": occurred_at.isoformat(),
                    "messages": [{"role": "user", "content": message["content"]}],
                }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds longmemeval/")
    turns = [
        ({"X-User-Id": question["question_id"]}, turn)
        for question in questions(parser.parse_args().data)
        for turn in user_turns(question)
    ]
    statuses: Counter[str] = Counter()
    with Product() as product, api(product, product.first_key) as client:
        deadline = time.monotonic() + PATIENCE_SECONDS
        for headers, turn in turns:
            client.post("/v1/turns", json=turn, headers=headers).raise_for_status()
        for headers, turn in turns:
            path = f"/v1/turns/{turn['turn_id']}"
            while (status := client.get(path, headers=headers).json()["status"]) == "queued":
                if time.monotonic() > deadline:
                    break
                time.sleep(0.2)
            statuses[status] += 1
    print(f"{len(turns)} turns: {dict(statuses)}")
    return statuses["done"] != len(turns)


if __name__ == "__main__":
    sys.exit(main())
