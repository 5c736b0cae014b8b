from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from accounts.callers import caller_for_operator
from accounts.links import create_user_link, url_of
from accounts.management.base import OperatorCommand, find_organisation
from accounts.management.commands.first_run import FIRST_ORGANISATION, FIRST_USER
from accounts.models import User
from accounts.organisations import create_user
from accounts.signin.account import reset_sign_in


class Command(OperatorCommand):
    help = "Print a one-time sign-in link. A person with no account gets one, with no staff role."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--org", default=FIRST_ORGANISATION, metavar="SLUG")
        parser.add_argument("--user", default=FIRST_USER, metavar="ID", help="the person's X-User-Id")
        parser.add_argument(
            "--reset", action="store_true", help="also remove their password, second step and single sign-on"
        )

    def handle(self, *args: Any, org: str, user: str, reset: bool, **options: Any) -> None:
        caller = caller_for_operator(find_organisation(org), user)
        account = User.objects.filter(principal_id=caller.principal_id).first() or create_user(caller)
        if reset:
            reset_sign_in(account, actor=caller.actor)
        self.stdout.write(url_of(create_user_link(account, actor=caller.actor).id, settings.SITE_URL))
