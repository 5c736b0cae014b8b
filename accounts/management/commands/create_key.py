from argparse import ArgumentParser
from typing import Any

from accounts.credentials import create_admin_key, create_service_key
from accounts.management.base import OperatorCommand, label
from accounts.models import Role
from accounts.organisations import ensure_organisation
from tenancy.actor import Actor


class Command(OperatorCommand):
    help = "Make a service key, or an admin key, and print it once. Makes the organisation if need be."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--org", required=True, metavar="SLUG")
        parser.add_argument("--admin", action="store_true", help="an admin key with every staff role")
        parser.add_argument("--name", type=label(100), help="the app's name, as people see it in the console")

    def handle(self, *args: Any, org: str, admin: bool, name: str | None, **options: Any) -> None:
        actor = Actor.operator(ensure_organisation(org).id)
        if admin:
            credential, secret = create_admin_key(actor=actor, name=name or "Admin key", roles=Role)
        else:
            credential, secret = create_service_key(actor=actor, name=name or "Your assistant")
        self.stderr.write(
            f"{credential.get_kind_display()} {credential} for {org}. It is shown only once:", str
        )
        self.stdout.write(secret)
