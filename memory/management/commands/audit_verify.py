from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.core.management import CommandError

from accounts.management.base import OperatorCommand, find_organisation
from accounts.models import Organisation
from audit.sealing import seal_due
from audit.statements import Statement, is_statement
from audit.verification import MAX_FINDINGS, Report, verify
from memory.auditing.verifications import log_result
from memory.management.signed import document_at, key_argument
from tenancy.actor import Actor

NOT_CHECKED = 2


class Command(OperatorCommand):
    help = (
        "Seal the audit log, then check it against its signed checkpoints. "
        "Exit 0 if it is intact, 1 with the first bad event if it is not, 2 for a bad argument."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--org", metavar="SLUG", help="default: every organisation")
        parser.add_argument(
            "--checkpoint",
            type=Path,
            metavar="FILE",
            help="an exported checkpoint, which must be in the chain",
        )
        parser.add_argument(
            "--key",
            type=key_argument,
            action="append",
            default=[],
            help="trust only this public key, and not the server's own; repeat it for earlier keys",
        )

    def handle(
        self,
        *args: Any,
        org: str | None,
        checkpoint: Path | None,
        key: list[Ed25519PublicKey],
        **options: Any,
    ) -> None:
        organisations = {each.id.hex: each for each in _organisations(org)}
        exported = _exported(checkpoint) if checkpoint else None
        if exported and exported["organisation"] not in organisations:
            whose = f"is for the organisation {exported['organisation']}"
            raise CommandError(f"{checkpoint} {whose}, which is not being checked.", returncode=NOT_CHECKED)
        keys, faults = [each.public_bytes_raw().hex() for each in key], []
        for name, organisation in organisations.items():
            theirs = exported if exported and exported["organisation"] == name else None
            report = verify(organisation.id, keys=keys, exported=theirs)
            log_result(report, Actor.operator(organisation.id))
            self._print(organisation, report)
            faults += [f"{organisation.slug}: {finding.detail}" for finding in report.findings[:1]]
        # Or the log would end with these results, unsealed, just when it is said to be intact.
        seal_due([each.id for each in organisations.values()])
        if faults:
            raise CommandError(f"The audit log failed verification. {faults[0]}")
        self.stdout.write("The audit log is intact.")

    def _print(self, organisation: Organisation, report: Report) -> None:
        counts = f"{report.events:,} event(s) under {report.checkpoints:,} checkpoint(s)"
        self.stdout.write(f"{organisation.slug}: {'passed' if report.passed else 'FAILED'}, {counts}.")
        lines = [finding.detail for finding in report.findings]
        if len(lines) == MAX_FINDINGS:
            lines.append("The check stopped here.")
        whose = "pinned" if report.pinned else "this server's; --key pins your own copy"
        lines += [f"Trusted key: {key} ({whose})." for key in report.keys]
        if report.unsealed:
            lines.append(f"{report.unsealed:,} newer event(s) are not sealed yet.")
        for line in (*lines, *report.notes):
            self.stdout.write(f"  {line}")


def _organisations(slug: str | None) -> list[Organisation]:
    try:
        return [find_organisation(slug)] if slug is not None else list(Organisation.objects.order_by("slug"))
    except CommandError as error:
        raise CommandError(str(error), returncode=NOT_CHECKED) from None


def _exported(path: Path) -> Statement:
    statement = document_at(path, "a checkpoint", returncode=NOT_CHECKED)
    if not is_statement(statement):
        raise CommandError(f"{path} is not a checkpoint, or has been changed.", returncode=NOT_CHECKED)
    return statement
