"""Ed25519 signatures on receipts and checkpoints. Checking one needs only it and the published key."""

import base64
import json
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from tenancy.secret_keys import digests

ALGORITHM = "Ed25519"
MAX_DOCUMENT_BYTES = 1_000_000


def _private_keys() -> list[Ed25519PrivateKey]:
    """Derived from the secret keys, so that neither the database nor a backup of it can sign."""
    return [Ed25519PrivateKey.from_private_bytes(seed) for seed in digests("receipt-key", "")]


def public_keys() -> list[str]:
    """That of the secret key in use, then the old ones'. In hex, which can't be taken for an option."""
    return [key.public_key().public_bytes_raw().hex() for key in _private_keys()]


def public_key() -> str:
    return public_keys()[0]


def signed_bytes(document: dict[str, Any]) -> bytes:
    content = {name: value for name, value in document.items() if name != "signature"}
    return json.dumps(content, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def sign(document: dict[str, Any]) -> dict[str, Any]:
    value = base64.b64encode(_private_keys()[0].sign(signed_bytes(document))).decode()
    return {**document, "signature": {"algorithm": ALGORITHM, "key": public_key(), "value": value}}


def is_signed_by(document: dict[str, Any], key: Ed25519PublicKey) -> bool:
    """The key named inside the document proves nothing, so the caller brings one that they trust."""
    try:
        key.verify(base64.b64decode(document["signature"]["value"], validate=True), signed_bytes(document))
    except (InvalidSignature, KeyError, TypeError, ValueError):
        return False
    return True


def read_key(text: str) -> Ed25519PublicKey:
    """Raises ValueError."""
    return Ed25519PublicKey.from_public_bytes(bytes.fromhex(text))


def read_document(content: bytes) -> dict[str, Any]:
    """Raises ValueError unless it is a JSON object with a signature."""
    try:
        document = json.loads(content, object_pairs_hook=_once_each)
    except RecursionError:
        raise ValueError from None
    if not isinstance(document, dict) or "signature" not in document:
        raise ValueError
    return document


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With a name given twice, a reader would see one value and the signature would cover another."""
    if len(dict(pairs)) != len(pairs):
        raise ValueError
    return dict(pairs)
