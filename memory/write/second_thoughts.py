"""Commands that are about the sentence before them, and not about anything that is stored yet."""

from typing import NamedTuple

from memory.language.change.commands import Correction, Forget
from memory.language.change.values import corrected
from memory.write.candidates import Candidate


class Agenda(NamedTuple):
    """A turn's work, in the order in which it is done."""

    commands: list[Forget | Correction]
    candidates: list[Candidate]
    own_corrections: list[Correction]


def comes_just_before(quote: str, command: Forget | Correction) -> bool:
    return bool(quote) and quote in command.follows


def agenda_of(candidates: list[Candidate], commands: list[Forget | Correction]) -> Agenda:
    """A fact that "forget that" takes back in the same breath is never written."""
    others: list[Forget | Correction] = []
    own: list[Correction] = []
    for command in commands:
        before = [each for each in candidates if comes_just_before(each.quote, command)]
        if isinstance(command, Forget) and before and not command.target:
            candidates = [each for each in candidates if each not in before]
        elif isinstance(command, Correction) and any(
            corrected(each.text, command.right, command.wrong) for each in before
        ):
            own.append(command)
        else:
            others.append(command)
    return Agenda(others, candidates, own)
