import json
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.core.management import CommandError

from accounts.management.base import OperatorCommand
from tenancy.signatures import is_signed_by

MAX_BYTES = 1_000_000


def _key(text: str) -> Ed25519PublicKey:
    try:
        return Ed25519PublicKey.from_public_bytes(bytes.fromhex(text))
    except ValueError:
        raise ArgumentTypeError("give the 64 hex digits that /v1/receipt-key shows") from None


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With a name given twice, a reader would see one value and the signature would cover another."""
    if len(dict(pairs)) != len(pairs):
        raise ValueError
    return dict(pairs)


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            receipt = json.loads(file.read(MAX_BYTES), object_pairs_hook=_once_each)
    except OSError as error:
        raise CommandError(f"Can't read {path}: {error.strerror}.") from None
    except (ValueError, RecursionError):
        receipt = None
    if not isinstance(receipt, dict) or "signature" not in receipt:
        raise CommandError(f"{path} is not a receipt in JSON.")
    return receipt


class Command(OperatorCommand):
    help = "Check the signature on an erasure receipt. It needs no server and no database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="the receipt, as JSON")
        parser.add_argument("--key", type=_key, required=True, help="from the issuer's /v1/receipt-key")

    def handle(self, *args: Any, file: Path, key: Ed25519PublicKey, **options: Any) -> None:
        receipt = _read(file)
        if not is_signed_by(receipt, key):
            raise CommandError(
                "The signature doesn't match: the receipt was altered, or another key signed it."
            )
        self.stdout.write(f"The signature is good. Erasure {receipt.get('id')} is {receipt.get('status')}.")
