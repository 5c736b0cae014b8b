"""Reading what other assistants export. Nothing here touches the database or the network."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import IO

from memory.transfer.readers.archives import LIMIT_CODES, Survey
from memory.transfer.readers.detection import Plan
from memory.transfer.readers.reading import Reading
from memory.transfer.readers.records import Fault, Format, LeftOut, Limits, Record, Skipped, Unreadable

_WHY_EMPTY = {
    Format.GEMINI: "None of its records is a prompt. If the account is not in English, switch it to English "
    "and export again.",
    Format.CLAUDE: "It has only projects or memory, with no instructions or saved text. Claude's "
    "conversations are in conversations-000.zip.",
}


def read(file: IO[bytes], limits: Limits | None = None) -> Iterator[Record]:
    """The records of a seekable file, always in the same order, so that a job can resume by position.

    Raises `Unreadable`, possibly after some records, and always if there was nothing to import.
    """
    with ExitStack() as open_files:
        survey = Survey(Reading(limits or Limits()), open_files)
        plans = survey.plans(file)
        found, first_skipped, left_out = False, None, False
        for record in _records(plans):
            if isinstance(record, Skipped):
                first_skipped = first_skipped or record
            elif isinstance(record, LeftOut):
                left_out = True
            else:
                found = True
            yield record
        yield from (replace(skipped, progress=1.0) for skipped in survey.skipped(plans[0].format))
    if not found:
        raise _nothing(plans[0].format, first_skipped, left_out)


def _records(plans: list[Plan]) -> Iterator[Record]:
    total, done, progress = sum(plan.source.size for plan in plans), 0, 0.0
    for plan in plans:
        for record in _records_of(plan, is_alone=len(plans) == 1):
            progress = max(progress, min(1.0, (done + plan.source.position) / total))
            yield replace(record, progress=progress)
        done += plan.source.size


def _records_of(plan: Plan, *, is_alone: bool) -> Iterator[Record]:
    """One damaged file doesn't lose the others."""
    label = plan.source.label
    try:
        for record in plan.read():
            if isinstance(record, Skipped) and not is_alone:
                yield replace(record, place=f"{record.place} in {label}")
            else:
                yield record
    except Unreadable as error:
        if is_alone or error.code in (*LIMIT_CODES, "several_people"):
            raise
        yield Skipped(format=plan.format, id="", place=label, reason=Fault.MALFORMED, detail=error.message)


def _nothing(format: Format, skipped: Skipped | None, left_out: bool) -> Unreadable:
    if skipped:
        why = f"Nothing in it could be read. The first fault is at {skipped.place}: {skipped.detail}"
    elif format in _WHY_EMPTY:
        why = _WHY_EMPTY[format]
    else:
        why = "All its rows are deleted, archived or not the user's." if left_out else "It has no rows."
    return Unreadable("nothing_to_import", f"The file has no conversations or memories to import. {why}")
