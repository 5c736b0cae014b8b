import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from memory.api.openapi.compatibility import breaking_changes
from memory.api.openapi.document import document


class Command(BaseCommand):
    help = "Print the OpenAPI document, or bring a file of it up to date."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="such as docs/openapi.json")
        parser.add_argument(
            "--allow-breaking", action="store_true", help="write it even if that breaks the file's clients"
        )

    def handle(self, *args: Any, file: Path | None, allow_breaking: bool, **options: Any) -> None:
        written = json.dumps(document(), indent=1, ensure_ascii=False) + "\n"
        if file is None:
            self.stdout.write(written)
            return
        try:
            if file.exists() and not allow_breaking:
                _refuse_breaking(file)
            file.write_text(written, encoding="utf-8")
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from None


def _refuse_breaking(file: Path) -> None:
    try:
        changes = breaking_changes(json.loads(file.read_bytes()), document())
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise CommandError(f"{file} was not written by this command, so it is left as it is.") from None
    if changes:
        raise CommandError("\n  ".join(["This breaks clients. If it must, add --allow-breaking.", *changes]))
