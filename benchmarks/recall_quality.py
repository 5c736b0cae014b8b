"""How often recall finds the right memory, and keeps silent when there is none, through a real server."""

import argparse
import os
from collections import defaultdict
from pathlib import Path
from statistics import mean

from benchmarks.recall import sets
from benchmarks.recall.client import UNLIMITED, Client
from tests.harness.product import Product

SETS = {"locomo": sets.locomo, "cases": sets.recall_cases, "prefeval": sets.prefeval, "own": sets.own_cases}


def score(question: sets.Question, items: list[dict], labels: dict[str, set[str]]) -> float:
    if not question.wanted:
        return not any(item["reason"] == "relevant" for item in items)
    found = question.wanted & {label for item in items for label in labels[item["id"]]}
    return len(found) / len(question.wanted) if question.kind == "recall@10" else bool(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds locomo/, cases/ and prefeval/")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    options = parser.parse_args()
    embedder = {name: value for name, value in os.environ.items() if name.startswith("MEMSTEWARD_EMBEDDER")}
    with Product(UNLIMITED | embedder) as product:
        client = Client(product)
        print("| Set | Measure | Queries | Score | Items a query |\n|---|---|---|---|---|")
        for name in options.sets:
            scores, sizes = defaultdict(list), defaultdict(list)
            for person in SETS[name](options.data):
                labels = client.remember(person)
                for question in person.questions:
                    items = client.retrieve(person.name, question.text, limit=10 if name == "locomo" else 8)
                    scores[question.kind].append(score(question, items, labels))
                    sizes[question.kind].append(len(items))
            for kind, each in scores.items():
                print(
                    f"| {name} | {kind} | {len(each)} | {mean(each):.3f} | {mean(sizes[kind]):.1f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
