from argparse import ArgumentParser
from typing import Any

from accounts.management.base import OperatorCommand, find_organisation


class Command(OperatorCommand):
    help = "List an organisation's keys and tokens: id, first characters, kind, state and name."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--org", required=True, metavar="SLUG")

    def handle(self, *args: Any, org: str, **options: Any) -> None:
        for key in find_organisation(org).credentials.order_by("created_at").iterator():
            name = "".join(filter(str.isprintable, key.name))
            self.stdout.write(
                f"{key}  {key.hint}  {key.kind:14}  {'live ' if key.is_live else 'ended'}  {name}"
            )
