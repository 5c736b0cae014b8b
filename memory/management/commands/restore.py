from argparse import ArgumentParser
from contextlib import suppress
from datetime import UTC, timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone

from ledger.files import Ledger
from ledger.writer import write_left_behind
from memory.management.commands import replay_ledger
from memory.recovery import restore
from memory.recovery.archive import Manifest, key_checks, open_checked
from memory.recovery.replay import RecoveryEvent, log_everywhere, replay, require_ledger
from tenancy.citus import on_citus


class Command(replay_ledger.Command):
    help = "Replace the database with a backup, migrate it, and replay the ledger. Stop Memsteward first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file that `backup` wrote")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        archive, manifest = open_checked(options["file"])
        with archive:
            restore.require_known_schema(manifest)
            restore.require_stopped()
            with suppress(DatabaseError):  # The old database may be empty, or the reason for this restore.
                write_left_behind(older_than=timedelta(0))
            self.fetch_ledger(manifest.installation, options)
            if not options["without_ledger"]:
                self._require_ledger(Ledger(manifest.installation), restore.ledger_files(archive, manifest))
            restore.replace_database(archive, manifest)
        self.stdout.write(f"Restored the backup of {manifest.created_at.astimezone(UTC):%Y-%m-%d %H:%M} UTC.")
        log_everywhere(RecoveryEvent.RESTORED, made_at=int(manifest.created_at.timestamp()))
        replay(self.stdout.write, without_ledger=options["without_ledger"])
        self._warn(manifest)
        if on_citus():
            self.stdout.write("Every table is now on the coordinator. Run `memsteward distribute` next.")

    def _require_ledger(self, ledger: Ledger, known: set[str]) -> None:
        filed = set(ledger.batches())
        require_ledger(ledger, sorted(filed - known), "`memsteward restore`", lost=len(known - filed))

    def _warn(self, manifest: Manifest) -> None:
        if timezone.now() - manifest.created_at > timedelta(days=settings.BACKUP_DAYS):
            self.stderr.write(
                f"Warning: this backup is older than the {settings.BACKUP_DAYS} days that erasure receipts "
                "state. Delete such backups, or raise MEMSTEWARD_BACKUP_DAYS."
            )
        if manifest.key_check in key_checks()[1:]:
            self.stderr.write("This backup was made under an old secret key. Run `memsteward rekey` next.")
        elif manifest.key_check not in key_checks():
            self.stderr.write(
                "Warning: the secret key is not the one that the backup was made under. Memories, keys and "
                "passwords don't depend on it; docs/backups.md says what does."
            )
