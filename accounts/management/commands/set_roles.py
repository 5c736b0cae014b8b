from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from accounts.callers import caller_for_operator
from accounts.management.base import OperatorCommand, find_organisation
from accounts.models import Role, User
from accounts.roles import set_roles


class Command(OperatorCommand):
    help = (
        "Give an account exactly these staff roles. For an organisation's first admin, or a role none holds."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--org", required=True, metavar="SLUG")
        parser.add_argument("--user", required=True, metavar="ID", help="the person's X-User-Id")
        parser.add_argument(
            "--role", action="append", default=[], choices=Role.values, help="may be repeated"
        )

    def handle(self, *args: Any, org: str, user: str, role: list[str], **options: Any) -> None:
        caller = caller_for_operator(find_organisation(org), user)
        account = User.objects.filter(principal_id=caller.principal_id).first()
        if account is None:
            raise CommandError("That person has no account. `sign-in-link --org SLUG --user ID` makes one.")
        self.stdout.write(f"Roles: {', '.join(set_roles(account, role, actor=caller.actor).roles) or 'none'}")
