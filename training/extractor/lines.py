"""Read a file of training text.

A line in brackets labels the lines under it. The lines under "[slot name]" are what "{name}" stands for in
later ones; with "[slot name 4]" a pattern takes only four of them. A message may end in "=> this|or this",
words that its memory must hold. A secret's value stands between « and ».
"""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from memory.language.folding import Span


class Line(NamedTuple):
    heading: list[str]
    text: str
    keep: list[str]
    secrets: list[Span]
    pattern: str
    """The line as it stands in its file, before its slots are filled."""

    @property
    def kind(self) -> str:
        return self.heading[0]

    def is_in(self, text: str) -> bool:
        return any(word.lower() in text.lower() for word in self.keep)


def _filled(line: str, slots: dict[str, list[str]], limits: dict[str, int]) -> Iterator[str]:
    """A line for every value of the longest slot in it, up to its limit. Chance fills the other slots."""
    names = re.findall(r"\{(\w+)\}", line)
    if not names:
        yield line
        return
    chance, longest = Random(line), max(names, key=lambda name: len(slots[name]))  # noqa: S311
    for value in chance.sample(slots[longest], limits.get(longest, len(slots[longest]))):
        yield line.format_map({name: chance.choice(slots[name]) for name in names} | {longest: value})


def _parsed(heading: list[str], line: str, pattern: str) -> Line:
    marked, _, keep = line.replace("\\n", "\n").partition(" => ")
    values = enumerate(re.finditer("«[^»]+»", marked))
    secrets = [(value.start() - 2 * count, value.end() - 2 * count - 2) for count, value in values]
    return Line(heading, re.sub("[«»]", "", marked), keep.split("|") if keep else [], secrets, pattern)


def lines(*paths: Path) -> Iterator[Line]:
    for path in paths:
        heading: list[str] = []
        slots: dict[str, list[str]] = {}
        limits: dict[str, int] = {}
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("[") and line.endswith("]"):
                heading = line[1:-1].split()
            elif heading[0] == "slot":
                slots.setdefault(heading[1], []).append(line)
                if heading[2:]:
                    limits[heading[1]] = int(heading[2])
            else:
                yield from (_parsed(heading, each, line) for each in _filled(line, slots, limits))
