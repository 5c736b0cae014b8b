"""Each organisation's newest checkpoint, kept in the ledger, where a writer of the database can't reach."""

import json
from contextlib import suppress
from uuid import UUID

from audit.statements import Statement, is_statement
from ledger.files import Ledger
from ledger.writer import own_ledger, storage_needed


def filed_head(organisation_id: UUID, ledger: Ledger | None = None) -> Statement | None:
    ledger = ledger or own_ledger()
    with storage_needed():
        # Twice, since a newer file may replace the one that was listed.
        for _ in range(2):
            for number in reversed(ledger.seals(organisation_id)):
                with suppress(FileNotFoundError, ValueError, RecursionError):
                    statement = json.loads(ledger.read_seal(organisation_id, number))
                    if is_statement(statement) and statement["organisation"] == organisation_id.hex:
                        return dict(statement)
    return None


def file_head(statement: Statement, ledger: Ledger | None = None) -> None:
    """Only once it has committed: the ledger must never be ahead of an untouched database."""
    ledger = ledger or own_ledger()
    with storage_needed():
        ledger.write_seal(
            UUID(statement["organisation"]), statement["number"], json.dumps(statement).encode()
        )


def copy_heads(source: Ledger, target: Ledger) -> None:
    for organisation_id in source.sealed_organisations():
        if statement := filed_head(organisation_id, source):
            file_head(statement, target)
