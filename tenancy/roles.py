"""The two database roles: one serves under row-level security, the other migrates past it."""

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.db import DEFAULT_DB_ALIAS, connection, connections

from tenancy.citus import require_forwarded_scope

ADMIN_ALIAS = "admin"
# Each does, with the admin role's rights, one narrow thing that the serving role may not.
SERVING_FUNCTIONS = (
    "trim_audit_log(uuid, bigint)",
    "add_empty_checkpoint(uuid, bigint, jsonb, bigint)",
    "standby_positions()",
)


def _bypasses_security(alias: str) -> bool:
    with connections[alias].cursor() as cursor:
        cursor.execute(
            "SELECT bool_or(rolsuper OR rolbypassrls) FROM pg_roles WHERE pg_has_role(oid, 'MEMBER')"
        )
        return bool(cursor.fetchone()[0])


def require_restricted_role() -> None:
    if _bypasses_security(DEFAULT_DB_ALIAS):
        raise ImproperlyConfigured(
            "The role in DATABASE_URL can bypass row-level security, so Memsteward won't serve with it. "
            "Give that URL as DATABASE_ADMIN_URL, make a plain role "
            "(CREATE ROLE memsteward LOGIN PASSWORD '...'), and put that one in DATABASE_URL."
        )
    require_forwarded_scope()


def require_admin_role() -> None:
    if ADMIN_ALIAS not in connections or not _bypasses_security(ADMIN_ALIAS):
        raise ImproperlyConfigured(
            "Set DATABASE_ADMIN_URL to a role that owns the database and bypasses row-level security "
            "(a superuser, or one with BYPASSRLS). Any other role would silently see no one's rows."
        )


def grant_serving_role() -> None:
    """Let the serving role work on rows, but never truncate, alter, or rewrite an append-only table."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT quote_ident(current_user), quote_ident(current_schema)")
        role, schema = cursor.fetchone()
    admin = connections[ADMIN_ALIAS]
    existing = set(admin.introspection.table_names())
    statements = [
        f"GRANT USAGE ON ALL SEQUENCES IN SCHEMA {schema} TO {role}",
        f"GRANT SELECT ON django_migrations TO {role}",
    ]
    for model in apps.get_models(include_auto_created=True):
        if model._meta.db_table in existing:
            rights = (
                "SELECT, INSERT" if getattr(model, "APPEND_ONLY", False) else "SELECT, INSERT, UPDATE, DELETE"
            )
            statements.append(f"GRANT {rights} ON {admin.ops.quote_name(model._meta.db_table)} TO {role}")
    with admin.cursor() as cursor:
        for function in SERVING_FUNCTIONS:
            cursor.execute("SELECT to_regprocedure(%s)", [function])
            if cursor.fetchone()[0]:
                statements.append(f"GRANT EXECUTE ON FUNCTION {function} TO {role}")
        cursor.execute("; ".join(statements))
