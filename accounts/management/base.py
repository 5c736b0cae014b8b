from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import Any

from django.core.management import BaseCommand, CommandError

from accounts.models import Organisation
from tenancy.errors import Problem


class OperatorCommand(BaseCommand):
    """A command that reports an action's refusal as one line instead of a traceback."""

    requires_system_checks = ()

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Problem as problem:
            raise CommandError(problem.detail) from None


def find_organisation(slug: str) -> Organisation:
    organisation = Organisation.objects.filter(slug=slug).first() if slug.isascii() else None
    if organisation is None:
        raise CommandError("There is no organisation with that slug. `create-key --org SLUG` makes one.")
    return organisation


def label(max_length: int) -> Callable[[str], str]:
    """An argument type for a short name."""

    def check(value: str) -> str:
        if not (0 < len(value.strip()) <= max_length and value.isprintable()):
            raise ArgumentTypeError(f"use 1 to {max_length} printable characters")
        return value.strip()

    return check
