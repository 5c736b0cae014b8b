from typing import Any

from django.core.management import CommandError

from accounts.management.base import OperatorCommand
from memory.recovery.rekeying import UNREADABLE, rekey
from tenancy.signatures import public_keys


class Command(OperatorCommand):
    help = (
        "Encrypt and sign again, under the secret key in use, what the database holds under an old one. "
        "Run it once every process has the new key. It can be stopped and run again."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        done = rekey()
        unreadable = done.pop(UNREADABLE, 0)
        self.stdout.write("Under the key in use: " + ", ".join(f"{n:,} {kind}" for kind, n in done.items()))
        for key in public_keys()[1:]:
            self.stdout.write(f"Keep this public key, to check earlier receipts and checkpoints: {key}")
        if unreadable:
            raise CommandError(
                f"No key opens {unreadable:,} more, which are left as they are. Add the key that they were "
                "made under to MEMSTEWARD_OLD_SECRET_KEYS, and run this again."
            )
