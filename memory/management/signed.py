"""The arguments of commands that check a signed document."""

from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.core.management import CommandError

from tenancy.signatures import MAX_DOCUMENT_BYTES, read_document, read_key


def key_argument(text: str) -> Ed25519PublicKey:
    try:
        return read_key(text)
    except ValueError:
        raise ArgumentTypeError("give the 64 hex digits that /v1/receipt-key shows") from None


def document_at(path: Path, what: str, *, returncode: int = 1) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            return read_document(file.read(MAX_DOCUMENT_BYTES))
    except OSError as error:
        raise CommandError(f"Can't read {path}: {error.strerror}.", returncode=returncode) from None
    except ValueError:
        raise CommandError(f"{path} is not {what} in JSON.", returncode=returncode) from None
