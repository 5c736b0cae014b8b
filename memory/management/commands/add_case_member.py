from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction

from policies.cases.manage import grant
from policies.models import Case
from tenancy.actor import Actor
from tenancy.errors import Problem
from tenancy.ids import parse_id


class Command(BaseCommand):
    help = "Add a member to a case whose members have all gone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("case", help="the case's id")
        parser.add_argument("member", help="an account's user id, or an admin key's id")

    @transaction.atomic
    def handle(self, *args: Any, **options: Any) -> None:
        try:
            case = Case.objects.select_for_update().filter(id=parse_id(Case.PREFIX, options["case"])).first()
            if case is None:
                raise CommandError("There is no such case.")
            grant(case, options["member"], actor=Actor.operator(case.organisation_id))
        except Problem as problem:
            raise CommandError(problem.detail) from None
        self.stdout.write("Added.")
