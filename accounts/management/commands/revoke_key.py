from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from accounts.credentials import revoke
from accounts.management.base import OperatorCommand
from accounts.models import Credential
from tenancy.actor import Actor
from tenancy.errors import NotFound
from tenancy.ids import parse_id


class Command(OperatorCommand):
    help = "Revoke a key or token at once, with the portal links and sessions that it opened."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("key_id", metavar="ID", help="key_..., as list-keys shows it")

    def handle(self, *args: Any, key_id: str, **options: Any) -> None:
        try:
            credential = Credential.objects.get(id=parse_id(Credential.PREFIX, key_id))
        except (NotFound, Credential.DoesNotExist):
            raise CommandError("There is no key with that id. `list-keys --org SLUG` shows them.") from None
        revoke(credential, actor=Actor.operator(credential.organisation_id))
        self.stdout.write(f"Revoked {credential}.")
