"""Score the extractor and the gate on a file of messages, and show those that go wrong.

Nothing learns from held_out.txt, which is the default.
"""

import argparse
import os
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import django

from training.extractor.lines import Line, lines

_STORED = ("instruction", "preference", "fact", "project", "buried", "explicit", "store")


def outcome(message: str, occurred_at: datetime) -> dict[str, list[str]]:
    """The message as it is queued, and its statements by what the gate would do with each."""
    from memory.language.reading import read
    from memory.language.secrets import mask
    from memory.language.statements import statements
    from memory.write.candidates import Provenance
    from memory.write.extract import candidate_of
    from memory.write.gate import Facts, decide
    from tenancy.scope import memoising

    with memoising():
        found = {"queued": [mask(message)], "store": [], "wait": [], "refuse": []}
        for each in statements(found["queued"][0], occurred_at):
            decision = decide(Facts(candidate_of(each, Provenance("chat")), read(each.text)))
            found[decision.verdict.name.lower()].append(f"{each.text} [{decision.reason or each.confidence}]")
    return found


def _is_right(line: Line, found: dict[str, list[str]]) -> bool:
    kept, waits = (any(not line.keep or line.is_in(text) for text in found[key]) for key in ("store", "wait"))
    if line.kind == "secret":
        words = (word for start, end in line.secrets for word in line.text[start:end].split())
        return not kept and not any(
            word in found["queued"][0] for word in words if len(word) > 3 or word.isdigit()
        )
    if line.kind == "ordinary":
        return found["queued"] == [line.text]
    if line.kind in _STORED:
        return kept
    return {"confirm": waits and not kept, "foreign": kept or waits}.get(line.kind, not kept)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[Path(__file__).with_suffix(".txt")])
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memsteward.settings")
    os.environ.setdefault("MEMSTEWARD_SECRET_KEY", "unused")
    django.setup()
    right: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for line in lines(*parser.parse_args().files):
        found = outcome(line.text, datetime.now(UTC))
        hit = _is_right(line, found)
        group = "all to store" if line.kind in _STORED else "all to drop"
        for name in (line.kind,) if line.kind in ("confirm", "foreign", "ordinary") else (line.kind, group):
            totals[name] += 1
            right[name] += hit
        if not hit:
            shown = {key: texts for key, texts in found.items() if texts and texts != [line.text]}
            print(line.kind, "|", line.text, "|", shown)
    print(", ".join(f"{name} {right[name]}/{total}" for name, total in sorted(totals.items())))


if __name__ == "__main__":
    main()
