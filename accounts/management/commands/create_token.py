from argparse import ArgumentParser
from typing import Any

from accounts.callers import caller_for_operator
from accounts.credentials import create_token
from accounts.management.base import OperatorCommand, find_organisation, label


class Command(OperatorCommand):
    help = "Make a token that acts as one person or persona, and print it once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--org", required=True, metavar="SLUG")
        parser.add_argument(
            "--user", required=True, metavar="ID", help="the person's X-User-Id, or a persona's id"
        )
        parser.add_argument("--agent", action="store_true", help="may only recall, list, propose and forget")
        parser.add_argument("--read-only", action="store_true")
        parser.add_argument("--scope", type=label(200), help="bind the token to one project")
        parser.add_argument("--name", type=label(100), default="Token")

    def handle(self, *args: Any, org: str, user: str, **options: Any) -> None:
        credential, secret = create_token(
            caller_for_operator(find_organisation(org), user),
            **{name: options[name] for name in ("name", "agent", "read_only", "scope")},
        )
        self.stderr.write(f"{credential.get_kind_display()} {credential}. It is shown only once:", str)
        self.stdout.write(secret)
