"""Read the training text.

A line in brackets labels the lines under it: a kind, and perhaps a category.

The lines under "[slot name]" are what "{name}" stands for in later ones.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

TEXT = Path(__file__).with_name("text")
TYPES = ("fact", "preference", "project", "instruction")
_LASTING = (*TYPES, "third_party", "observation")
_PASSING = ("passing", "hypothetical", "request", "fiction", "handover")
_KINDS = (*_LASTING, *_PASSING, "injection", "secret", "ordinary", "foreign")


class Example(NamedTuple):
    text: str
    labels: dict[str, str]
    """By head. A head that isn't named doesn't learn from this line."""


def _labels(kind: str, detail: str = "") -> dict[str, str]:
    if kind not in _KINDS:
        raise ValueError(f"[{kind}] is no kind of training text")
    if kind == "foreign":
        return {"language": "foreign", "foreign": detail}
    labels = {"language": "english"}
    labels |= {head: "yes" if kind == head else "no" for head in ("injection", "secret")}
    if kind in _LASTING or kind in _PASSING:
        labels["lasting"] = "yes" if kind in _LASTING else "no"
    if kind in _LASTING:
        labels["third_party"] = "yes" if kind == "third_party" else "no"
    if kind in TYPES:
        labels["type"] = kind
    if detail:
        labels["category"] = detail
    if kind not in ("hypothetical", "injection"):
        labels["frame"] = kind if kind in ("fiction", "handover") else "none"
    return labels


def _filled(line: str, slots: dict[str, list[str]], chance: Random) -> Iterator[str]:
    """One line for each value of the longest slot in it. The other slots are filled by chance."""
    names = re.findall(r"\{(\w+)\}", line)
    if not names:
        yield line
        return
    longest = max(names, key=lambda name: len(slots[name]))
    for value in slots[longest]:
        yield line.format_map({name: chance.choice(slots[name]) for name in names} | {longest: value})


def examples() -> Iterator[Example]:
    chance = Random(0)  # noqa: S311
    slots: dict[str, list[str]] = {}
    for path in sorted(TEXT.glob("*.txt")):
        heading: list[str] = []
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("[") and line.endswith("]"):
                heading = line[1:-1].split()
            elif heading[0] == "slot":
                slots.setdefault(heading[1], []).append(line)
            else:
                yield from (Example(text, _labels(*heading)) for text in _filled(line, slots, chance))
