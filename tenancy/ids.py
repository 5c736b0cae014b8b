"""Public ids: a prefix that says what the thing is, then its UUID in hex."""

import re
from uuid import UUID

from tenancy.errors import NotFound

_HEX = re.compile(r"[0-9a-f]{32}")


def public_id(prefix: str, value: UUID) -> str:
    return f"{prefix}_{value.hex}"


def parse_id(prefix: str, value: str) -> UUID:
    """A malformed id names nothing, so it is answered like a missing one."""
    head, _, digits = value.partition("_")
    if head != prefix or not _HEX.fullmatch(digits):
        raise NotFound
    return UUID(digits)
