from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import connections

from tenancy.roles import ADMIN_ALIAS, grant_serving_role, require_admin_role, require_restricted_role
from tenancy.statistics import stop_sampling_text


class Command(migrate.Command):
    help = "Update the database schema as the admin role, then grant the serving role its rights."

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            require_restricted_role()
            require_admin_role()
        except ImproperlyConfigured as error:
            raise CommandError(str(error)) from error
        options["database"] = ADMIN_ALIAS
        if options["plan"] or options["check_unapplied"]:
            super().handle(*args, **options)
            return
        with connections[ADMIN_ALIAS].cursor() as cursor:
            cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
        super().handle(*args, **options)
        grant_serving_role()
        stop_sampling_text()
