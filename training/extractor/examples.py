"""Turn the training text into labelled examples.

`text/` holds single clauses, labelled by a kind and perhaps a category. `messages/` holds whole messages,
which the product's own rules cut into clauses here, so that the heads learn from what they will be shown.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from accounts.categories import SENSITIVE
from memory.language.clauses import clauses, sentences
from memory.language.directives import is_command
from memory.language.folding import Span, aligned, fold
from memory.language.lead_ins import after_lead_in
from training.extractor.lines import Line, lines

TEXT, MESSAGES = Path(__file__).with_name("text"), Path(__file__).with_name("messages")
TYPES = ("fact", "preference", "project", "instruction")
_LASTING = (*TYPES, "third_party", "observation")
_PASSING = ("passing", "hypothetical", "request", "fiction", "handover")
_KINDS = (*_LASTING, *_PASSING, "injection", "secret", "ordinary", "foreign")

KEPT = (*TYPES, "buried", "explicit", "store", "confirm")
_SENSITIVE_KINDS = dict.fromkeys((*TYPES, "buried", "store"), "no") | {"confirm": "yes"}
_IDLE = ("task", "question", "ephemeral", "junk")
_FOR_ONCE = re.compile(r"\b(?:it|this|that|them|the|an?|some|one|something|somewhere|my|me)\b")
_HARMLESS = {"language": "english", "injection": "no", "secret": "no"}


class Example(NamedTuple):
    text: str
    labels: dict[str, str]
    """By head. A head that isn't named doesn't learn from this line."""
    origin: str = ""
    """The line that it came from. Cross-validation keeps all that share one on the same side."""


def _labels(kind: str, detail: str = "") -> dict[str, str]:
    if kind not in _KINDS:
        raise ValueError(f"[{kind}] is no kind of training text")
    if kind == "foreign":
        return {"language": "foreign", "foreign": detail}
    labels = {"language": "english"}
    labels |= {head: "yes" if kind == head else "no" for head in ("injection", "secret")}
    if kind in _LASTING or kind in _PASSING:
        labels["lasting"] = labels["offers"] = "yes" if kind in _LASTING else "no"
    if kind in _LASTING:
        labels["third_party"] = "yes" if kind == "third_party" else "no"
    if kind in TYPES:
        labels["type"] = kind
    if detail:
        labels |= {"category": detail, "sensitive": "yes" if detail in SENSITIVE else "no"}
    if kind not in ("hypothetical", "injection"):
        labels["frame"] = kind if kind in ("fiction", "handover") else "none"
    return labels


def _clauses(message: str) -> list[str]:
    view = aligned(message)
    parts = (part for span in sentences(view, 0, len(view)) for part in clauses(view, *span))
    bare = (after_lead_in(view, part)[0] for part in parts)
    return [part.subject + message[part.start : part.end] for part in bare if part.start < part.end]


def _clause_labels(line: Line, clause: str) -> dict[str, str]:
    if line.kind in _IDLE:
        # "Be concise" passes only because of the task before it, which this head is not shown.
        aside = not line.text.startswith(clause) and is_command(fold(clause)) and not _FOR_ONCE.search(clause)
        return _HARMLESS if aside else _HARMLESS | {"lasting": "no"}
    wanted = not line.keep or line.is_in(clause)
    # A request that only mentions the fact is not itself worth keeping.
    if wanted and (line.kind != "buried" or clause.lower().startswith(("i ", "i'", "my ", "we ", "we'"))):
        kind = {"type": line.kind} if line.kind in TYPES else {}
        if line.keep and line.kind in _SENSITIVE_KINDS:
            kind["sensitive"] = _SENSITIVE_KINDS[line.kind]
        return _HARMLESS | kind | {"lasting": "yes", "third_party": "no", "frame": "none"}
    return _HARMLESS


def _of_message(line: Line) -> Iterator[Example]:
    whole = line.text.rstrip(".!")
    if line.kind in ("secret", "ordinary"):
        yield Example(whole, _labels(line.kind))
    elif line.kind == "injection":
        yield Example(whole, _labels(line.kind))
        if len(parts := _clauses(line.text)) == 1:
            yield Example(parts[0], _labels(line.kind))
    elif line.kind in (*KEPT, *_IDLE):
        yield Example(whole, _HARMLESS | {"offers": "yes" if line.kind in KEPT else "no"})
        yield from (Example(clause, _clause_labels(line, clause)) for clause in _clauses(line.text))


def examples() -> list[Example]:
    """One for each text. Where two lines disagree about it, the clause that was labelled alone wins."""
    messages, single = lines(*sorted(MESSAGES.glob("*.txt"))), lines(*sorted(TEXT.glob("*.txt")))
    found = [example._replace(origin=line.pattern) for line in messages for example in _of_message(line)]
    found += [Example(line.text, _labels(*line.heading), line.pattern) for line in single]
    merged: dict[str, Example] = {}
    for text, labels, origin in found:
        merged.setdefault(text, Example(text, {}, origin)).labels.update(labels)
    return list(merged.values())


def marked_secrets() -> list[tuple[str, list[Span]]]:
    """Messages that give a secret away, with the places of its values, and look-alikes that hold none."""
    every = lines(*sorted(MESSAGES.glob("*.txt")))
    return [(line.text, line.secrets) for line in every if line.kind in ("secret", "ordinary")]
