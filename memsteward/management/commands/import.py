# ruff: noqa: N999 (Django names a command after its module)
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.utils import timezone

from accounts.callers import Caller, caller_for_operator
from accounts.management.base import OperatorCommand, find_organisation
from memory.jobs import runner
from memory.models import Import, Job
from memory.transfer import report
from memory.transfer.imports import cancel_import, read_import, start_import
from memory.transfer.undo import undo_import
from memsteward.heartbeat import worker_is_alive
from tenancy.ids import parse_id

POLL_SECONDS = 0.3


def _wait_or_work(caller: Caller) -> None:
    """With Memsteward stopped there is no worker, and this process does the person's jobs."""
    due = Job.objects.filter(principal_id=caller.principal_id, parked_at=None, run_after__lte=timezone.now())
    jobs = [] if worker_is_alive() else list(due.order_by("run_after"))
    for job in jobs:
        runner.run(job.principal_id, job.id)
    if not jobs:
        time.sleep(POLL_SECONDS)


class Command(OperatorCommand):
    help = "Import a chat history or a list of memories for one person. Ctrl-C cancels it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("file", nargs="?", type=Path, help="a zip, JSON, HTML, CSV or text file")
        what.add_argument("--undo", metavar="IMPORT", help="take out what an earlier import brought")
        parser.add_argument("--org", required=True, metavar="SLUG")
        parser.add_argument("--user", required=True, metavar="ID", help="the person's X-User-Id")

    def handle(self, *args: Any, file: Path | None, undo: str | None, org: str, user: str, **_: Any) -> None:
        caller = caller_for_operator(find_organisation(org), user)
        if file is None:
            imported = undo_import(caller, parse_id(Import.PREFIX, undo or ""))
            self._follow(caller, imported)
            _wait_or_work(caller)  # For the purge.
            self.stdout.write(f"{imported.public_id} is undone.")
            return
        try:
            with file.open("rb") as opened:
                imported = start_import(caller, opened)
        except OSError as error:
            raise CommandError(
                f"Can't read {file}: {error.strerror or 'it is not a regular file'}."
            ) from None
        try:
            imported = self._follow(caller, imported)
        except BaseException:
            cancel_import(caller, imported.id)
            self.stderr.write(f"\nCancelled. `--undo {imported.public_id}` takes out what was imported.", str)
            raise
        self._report(imported)
        if imported.status == Import.Status.FAILED:
            raise CommandError(imported.detail)

    def _follow(self, caller: Caller, imported: Import) -> Import:
        shown = ""
        while imported.is_working:
            if (line := report.progress_line(imported)) != shown:
                self.stderr.write(f"{line:<60}", str, ending="\r" if self.stderr.isatty() else "\n")
                shown = line
            _wait_or_work(caller)
            imported = read_import(caller, imported.id)
        return imported

    def _report(self, imported: Import) -> None:
        self.stdout.write(f"{imported.public_id} {imported.status}: {report.source_of(imported)}".ljust(60))
        lines = [
            ("Conversations", imported.conversations),
            ("Messages of yours", imported.user_messages),
            ("Listed memories", imported.notes),
            *((f"Tokens: {name.lower()}", count) for name, count in report.funnel(imported)),
            *((f"Dropped tokens: {name.lower()}", count) for name, count in report.dropped(imported)),
            *report.results(imported),
        ]
        for name, count in lines if imported.items is not None else ():
            self.stdout.write(f"{count:>13,}  {name}")
        for each in imported.skipped:
            named = f" ({each['id']!r})" if each["id"] else ""
            self.stdout.write(f"Skipped {each['place']}{named}: {each['detail']}")
