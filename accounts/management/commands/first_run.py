from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from accounts.callers import caller_for_operator
from accounts.credentials import create_service_key
from accounts.links import create_user_link, url_of
from accounts.management.base import OperatorCommand
from accounts.models import Role, User
from accounts.organisations import create_user, ensure_organisation
from tenancy.roles import require_restricted_role
from tenancy.scope import owner_scope

FIRST_ORGANISATION = "default"
FIRST_USER = "me"


class Command(OperatorCommand):
    help = "Check that the database is fit to serve. While it has no user, make the first one and a key."

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            require_restricted_role()
        except ImproperlyConfigured as error:
            raise CommandError(str(error)) from error
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            raise CommandError("The database needs migrating. Set DATABASE_ADMIN_URL and start again.")
        if User.objects.exists():
            return

        caller = caller_for_operator(
            ensure_organisation(FIRST_ORGANISATION, name="Your organisation"), FIRST_USER
        )
        with owner_scope(caller.principal_id):
            link = create_user_link(create_user(caller, roles=Role), actor=caller.actor)
            key = create_service_key(actor=caller.actor, name="Your assistant")
        self.stdout.write(
            f"Sign in (works once, for a day):  {url_of(link.id, settings.SITE_URL)}\n"
            f"Service key (shown only now):     {key.secret}\n"
            f"The link opens the memory of X-User-Id '{FIRST_USER}'. For another: memsteward sign-in-link"
        )
