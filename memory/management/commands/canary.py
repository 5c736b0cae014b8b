import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import DatabaseError

from accounts.management.base import OperatorCommand
from memory.lifecycle.canary.needles import Needles
from memory.lifecycle.canary.sweep import sweep_everything

FOUND, INCOMPLETE = 1, 2
MAX_CHARS = 2_000


class Command(OperatorCommand):
    help = (
        "Search every table, pg_stats, Redis, and the product's files and logs for a word. "
        "Exit 0 if it is nowhere, 1 if it is found, 2 if something could not be searched."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "word", metavar="WORD", help="case doesn't matter; - reads it from standard input"
        )
        parser.add_argument(
            "--also", type=Path, action="append", default=[], metavar="PATH", help="another file or folder"
        )

    def handle(self, *args: Any, word: str, also: list[Path], **options: Any) -> None:
        word = (sys.stdin.readline() if word == "-" else word).strip()
        if not (0 < len(word) <= MAX_CHARS and word.isprintable()):
            raise CommandError(
                f"Give a word of 1 to {MAX_CHARS:,} printable characters.", returncode=INCOMPLETE
            )
        needles = Needles([word])
        try:
            sweep = sweep_everything(needles, also)
        except (ImproperlyConfigured, DatabaseError) as error:
            raise CommandError(f"The search could not be made. {error}", returncode=INCOMPLETE) from None
        for hit in sweep.hits:
            self.stdout.write(needles.hidden_in(f"found in {hit.store}: {hit.place}"))
        for place in sweep.unread:
            self.stdout.write(needles.hidden_in(f"could not search: {place}"))
        if sweep.hits:
            places = f"{len(sweep.hits)} place{'' if len(sweep.hits) == 1 else 's'}"
            raise CommandError(f"The word is in {places}.", returncode=FOUND)
        if sweep.unread:
            raise CommandError("The word was not found, but the search is incomplete.", returncode=INCOMPLETE)
        self.stdout.write(f"Not found in {len(sweep.tables)} tables, pg_stats, Redis, files or logs.")
