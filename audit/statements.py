"""A checkpoint's signed statement, and the keys that may have signed one."""

import math
import re
from collections.abc import Iterable
from enum import StrEnum
from hashlib import sha256
from typing import Any, TypeAlias
from uuid import UUID

from audit.leaves import digests
from audit.models import Checkpoint
from tenancy.signatures import is_signed_by, read_key, signed_bytes

Statement: TypeAlias = dict[str, Any]

TYPE = "audit_checkpoint"
_NUMBERS = ("number", "after", "through", "total", "trimmed_through", "lost")
_CODES = (
    "type",
    "organisation",
    "sealed_at",
    "previous",
    "events_sha256",
    "summary_sha256",
    "gap",
    "lineage",
)
_CODE = re.compile(r"[0-9A-Za-z_:.+/=-]{0,128}")


class Gap(StrEnum):
    """Why checkpoints that the ledger had seen were not there when this one was made."""

    RESTORE = "restore"
    CUT = "cut"


def hash_of(statement: Statement) -> str:
    return sha256(signed_bytes(statement)).hexdigest()


def key_of(statement: Statement) -> str:
    return str(statement["signature"]["key"])


def is_statement(value: Any) -> bool:
    """Whole, and signed by the key that it names. That says nothing of whose key it is."""
    try:
        return bool(
            set(value) == {*_NUMBERS, *_CODES, "earlier_keys", "signature"}
            and value["type"] == TYPE
            and len(value["signature"]) == 3
            and all(type(n) is int for n in (*map(value.get, _NUMBERS), *value["earlier_keys"].values()))
            and all(0 <= value[name] < 2**63 for name in _NUMBERS)
            and all(map(_CODE.fullmatch, map(value.get, _CODES)))
            and all(map(_CODE.fullmatch, (*value["earlier_keys"], *value["signature"].values())))
            and is_signed_by(value, read_key(key_of(value)))
        )
    except (AttributeError, LookupError, TypeError, ValueError):
        return False


class Trust:
    """For one organisation: the keys that are trusted, each up to some checkpoint's number."""

    def __init__(self, organisation_id: UUID, keys: Iterable[str], *, pinned: bool = False) -> None:
        self.organisation_id, self.pinned = organisation_id, pinned
        self.given = list(keys)
        self.keys: dict[str, float] = dict.fromkeys(self.given, math.inf)

    def inherit(self, statement: Statement) -> None:
        """From a statement that is beyond doubt, so that a new secret key doesn't disown the old chain."""
        if not self.pinned:
            self.keys = {key_of(statement): math.inf} | statement["earlier_keys"] | self.keys

    def accepts(self, statement: Any) -> bool:
        return (
            is_statement(statement)
            and statement["organisation"] == self.organisation_id.hex
            and statement["number"] <= self.keys.get(key_of(statement), -1)
        )

    def accepts_row(self, checkpoint: Checkpoint) -> bool:
        statement = checkpoint.statement
        return self.accepts(statement) and digests(checkpoint).items() <= statement.items()

    def head(self) -> Statement | None:
        """The newest checkpoint in the database that can be believed."""
        rows = Checkpoint.objects.filter(organisation_id=self.organisation_id).order_by("-number")
        page = list(rows[:1])
        while page:
            for row in page:
                if self.accepts_row(row):
                    self.inherit(row.statement)
                    return dict(row.statement)
            page = list(rows.filter(number__lt=page[-1].number)[:100])
        return None
