"""Public ids: a prefix that says what the thing is, then its UUID in hex."""

import re
import secrets
from uuid import UUID

from tenancy.errors import NotFound

_HEX = re.compile(r"[0-9a-f]{32}")
_OWNER_BYTES = 6


def public_id(prefix: str, value: UUID) -> str:
    return f"{prefix}_{value.hex}"


def parse_id(prefix: str, value: str) -> UUID:
    """A malformed id names nothing, so it is answered like a missing one."""
    head, _, digits = value.partition("_")
    if head != prefix or not _HEX.fullmatch(digits):
        raise NotFound
    return UUID(digits)


def traceable_id(owner_id: UUID) -> UUID:
    """A random id that starts as its owner's does, for callers who name a row but not its owner."""
    return UUID(bytes=owner_id.bytes[:_OWNER_BYTES] + secrets.token_bytes(16 - _OWNER_BYTES))


def owner_range(row_id: UUID) -> tuple[UUID, UUID]:
    """The lowest and highest id that the owner of a `traceable_id` can have."""
    start = row_id.bytes[:_OWNER_BYTES]
    return UUID(bytes=start.ljust(16, b"\x00")), UUID(bytes=start.ljust(16, b"\xff"))


def any_id(value: str) -> UUID | None:
    """The UUID in a public id of any kind, or in bare hex."""
    digits = value.rpartition("_")[2]
    return UUID(digits) if _HEX.fullmatch(digits) else None
