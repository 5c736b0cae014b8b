from argparse import ArgumentParser
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings

from accounts.management.base import OperatorCommand
from memory.recovery.backup import back_up
from memory.recovery.replay import RecoveryEvent, log_everywhere


class Command(OperatorCommand):
    help = "Write the whole database to one file. It holds everyone's memories, unencrypted."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="replaced if it exists")

    def handle(self, *args: Any, **options: Any) -> None:
        manifest = back_up(options["file"])
        log_everywhere(RecoveryEvent.BACKED_UP)
        expires = manifest.created_at + timedelta(days=settings.BACKUP_DAYS)
        self.stdout.write(
            f"Wrote {sum(table.rows for table in manifest.tables):,} rows to {options['file']}.\n"
            f"Delete it by {expires:%Y-%m-%d %H:%M} UTC: erasure receipts say that backups are kept for "
            f"{settings.BACKUP_DAYS} days.\n"
            "To restore it you also need the ledger, as it stands on that day."
        )
