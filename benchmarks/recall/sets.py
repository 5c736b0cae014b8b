"""The measurement sets, each as people with memories and questions."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

OWN_CASES = Path(__file__).parents[2] / "training" / "recall" / "cases.txt"
PREFERENCES_A_PERSON = 20
_TURN = re.compile(r"D\d+:\d+")


@dataclass
class Question:
    kind: str
    text: str
    # Empty when nothing should come back.
    wanted: set[str]


@dataclass
class Person:
    name: str
    # Each text, with the labels that it counts for.
    memories: list[tuple[str, set[str]]] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)


def _lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def locomo(data: Path) -> list[Person]:
    people = []
    for conversation in json.loads((data / "locomo" / "first-five.json").read_bytes()):
        person = Person(f"locomo-{len(people)}")
        for session in conversation["observation"].values():
            for facts in session.values():
                person.memories += [(text, set(_TURN.findall(str(cited)))) for text, cited in facts]
        for asked in conversation["qa"]:
            if asked["category"] <= 4 and (evidence := set(_TURN.findall(str(asked["evidence"])))):
                person.questions.append(Question("recall@10", asked["question"], evidence))
        people.append(person)
    return people


def recall_cases(data: Path) -> list[Person]:
    """The file gives its direct queries first, then as many indirect ones."""
    first, *rows = _lines(data / "cases" / "recall.jsonl")
    person = Person("cases", [(memory["text"], {memory["id"]}) for memory in first["memories"]])
    direct = sum(bool(row["relevant"]) for row in rows) // 2
    for number, row in enumerate(rows):
        kind = "silent" if not row["relevant"] else "direct" if number < direct else "indirect"
        person.questions.append(Question(kind, row["query"], set(row["relevant"])))
    return [person]


def prefeval(data: Path) -> list[Person]:
    """Dealt out by topic, so that each person has preferences on many subjects."""
    rows = sorted(_lines(data / "prefeval" / "explicit-half.jsonl"), key=lambda row: row["topic"])
    people = [Person(f"prefeval-{number}") for number in range(len(rows) // PREFERENCES_A_PERSON)]
    for number, row in enumerate(rows):
        person = people[number % len(people)]
        person.memories.append((row["preference"], {str(number)}))
        person.questions.append(Question("found", row["question"], {str(number)}))
    return people


def own_cases(_: Path) -> list[Person]:
    people: list[Person] = []
    kinds = {"d": "direct", "i": "indirect", "u": "silent"}
    for line in OWN_CASES.read_text(encoding="utf-8").splitlines():
        mark, _, rest = line.partition(" ")
        if mark == "=":
            people.append(Person(f"own-{rest}"))
        elif mark == "-":
            key, _, text = rest.partition(" ")
            people[-1].memories.append((text, {key}))
        elif mark in kinds:
            keys, _, text = rest.partition("| ")
            people[-1].questions.append(Question(kinds[mark], text, set(keys.split())))
    return people
