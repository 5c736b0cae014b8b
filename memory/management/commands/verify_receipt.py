from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.core.management import CommandError

from accounts.management.base import OperatorCommand
from memory.management.signed import document_at, key_argument
from tenancy.signatures import is_signed_by


class Command(OperatorCommand):
    help = "Check the signature on an erasure receipt. It needs no server and no database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="the receipt, as JSON")
        parser.add_argument(
            "--key", type=key_argument, required=True, help="from the issuer's /v1/receipt-key"
        )

    def handle(self, *args: Any, file: Path, key: Ed25519PublicKey, **options: Any) -> None:
        receipt = document_at(file, "a receipt")
        if not is_signed_by(receipt, key):
            raise CommandError(
                "The signature doesn't match: the receipt was altered, or another key signed it."
            )
        self.stdout.write(f"The signature is good. Erasure {receipt.get('id')} is {receipt.get('status')}.")
