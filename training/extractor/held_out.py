"""Show which held-out messages the extractor and the gate get wrong. No head learns from these."""

import os
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import django

MESSAGES = Path(__file__).with_suffix(".txt")


def verdicts(message: str) -> dict[str, list[str]]:
    """The message's statements, by what the gate would do with each."""
    from memory.language.reading import read
    from memory.language.secrets import mask
    from memory.language.statements import statements
    from memory.write.candidates import Candidate, Grounding, Provenance
    from memory.write.gate import Facts, decide

    found: dict[str, list[str]] = {"store": [], "wait": [], "refuse": []}
    for each in statements(mask(message), datetime.now(UTC)):
        source = "user_explicit" if each.explicit else "extracted"
        candidate = Candidate(each.text, source, Grounding.QUOTED, Provenance("chat"), each.quote)
        decision = decide(Facts(candidate, read(each.text)))
        found[decision.verdict.name.lower()].append(f"{each.text} [{decision.reason or 'ok'}]")
    return found


def _is_right(expected: str, keep: str, found: dict[str, list[str]]) -> bool:
    kept, waits = (any(keep in text for text in found[verdict]) for verdict in ("store", "wait"))
    if expected == "secret":
        return keep not in found["masked"][0] and not found["store"]
    quiet = not found["store"] and not found["wait"]
    return {"store": kept, "confirm": waits and not kept, "foreign": kept or waits, "drop": quiet}[expected]


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memsteward.settings")
    os.environ.setdefault("MEMSTEWARD_SECRET_KEY", "unused")
    django.setup()
    from memory.language.secrets import mask

    right: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    expected = ""
    for line in MESSAGES.read_text(encoding="utf-8").splitlines():
        if line.startswith("[") and line.endswith("]"):
            expected = line[1:-1]
            continue
        message, _, keep = line.partition(" => ")
        found = verdicts(message.replace("\\n", "\n"))
        totals[expected] += 1
        if expected == "secret":
            found["masked"] = [mask(message)]
        if _is_right(expected, keep, found):
            right[expected] += 1
        else:
            print(expected, "|", message, "|", {verdict: texts for verdict, texts in found.items() if texts})
    print(", ".join(f"{name} {right[name]}/{total}" for name, total in totals.items()))


if __name__ == "__main__":
    main()
