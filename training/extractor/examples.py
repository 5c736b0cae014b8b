"""Read the training text. A line in brackets labels the lines under it: a kind, and perhaps a category."""

from collections.abc import Iterator
from pathlib import Path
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


def examples() -> Iterator[Example]:
    for path in sorted(TEXT.glob("*.txt")):
        labels: dict[str, str] = {}
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("[") and line.endswith("]"):
                labels = _labels(*line[1:-1].split())
            elif line:
                yield Example(line, labels)
