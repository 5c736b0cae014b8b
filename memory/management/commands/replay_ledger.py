from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.management import CommandError

from accounts.management.base import OperatorCommand
from ledger.reader import ledger_at, why_missing
from ledger.writer import own_ledger
from memory.recovery.replay import adopt, replay, replay_if_behind, require_ledger
from memory.recovery.schema import require_migrated


class Command(OperatorCommand):
    help = (
        "After restoring the database by your own means, apply again every deletion, pause and revocation "
        "made since. This also signs everyone out."
    )
    # How `up` calls it.
    stealth_options = ("if_behind",)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--ledger", type=Path, metavar="FOLDER", help="copy the ledger from here first")
        parser.add_argument(
            "--without-ledger",
            action="store_true",
            help="go on although the ledger is missing or damaged; deleted data may come back",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        require_migrated()
        if options.get("if_behind"):
            replay_if_behind(self.stdout.write)
            return
        self.fetch_ledger(own_ledger().installation, options)
        replay(self.stdout.write, without_ledger=options["without_ledger"])

    def fetch_ledger(self, installation: UUID, options: dict[str, Any]) -> None:
        if options["ledger"] is None:
            return
        source = ledger_at(options["ledger"], installation)
        if missing := why_missing(source):
            raise CommandError(missing)
        if not options["without_ledger"]:
            require_ledger(source, source.batches(), "this command")
        adopt(source)
