"""What must be true of the cluster before tables are moved to it, and of their shards afterwards."""

from collections.abc import Iterator, Mapping

from django.apps import apps
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper

from memsteward.citus.distribute import moved_tables
from memsteward.citus.placements import Kind, Placement
from tenancy.citus import ask, has_citus, on_shards, on_workers
from tenancy.models import OwnedModel

_NODES = "SELECT groupid = 0 FROM pg_dist_node WHERE isactive AND noderole = 'primary'"
_BYPASSES = "SELECT bool_or(rolsuper OR rolbypassrls) FROM pg_roles WHERE pg_has_role({role}, oid, 'MEMBER')"
_FORCED = """SELECT relrowsecurity AND relforcerowsecurity
    AND (SELECT count(*) FROM pg_policy WHERE polrelid = pg_class.oid) = 1
    FROM pg_class WHERE oid = '%s'::regclass"""
_MAY = "SELECT has_table_privilege({role}, '%s', '{rights}')"


def unmet_conditions(admin: BaseDatabaseWrapper, placed: Mapping[str, Placement]) -> Iterator[str]:
    if not has_citus(admin):
        yield (
            "This database has no Citus. Add citus to shared_preload_libraries, "
            "and run CREATE EXTENSION citus in this database on every node."
        )
        return
    if ask(admin, "SELECT current_setting('is_superuser')") != [("on",)]:
        yield "The role in DATABASE_ADMIN_URL must be a superuser for this."
        return
    if ask(admin, "SELECT citus_is_coordinator()") == [(False,)] and ask(admin, _NODES):
        yield "DATABASE_ADMIN_URL names a worker. Both URLs must name the coordinator."
        return
    nodes = {is_coordinator for (is_coordinator,) in ask(admin, _NODES)}
    if True not in nodes:
        yield "Citus doesn't know its coordinator. Run SELECT citus_set_coordinator_host('HOST', PORT)."
    if False not in nodes:
        yield "Citus has no workers. Run SELECT citus_add_node('HOST', PORT) for each."
    # Asked as the serving role, which also shows that it can sign in to each of them.
    if "t" in on_workers(connection, _BYPASSES.format(role="current_user")):
        yield "The role in DATABASE_URL can bypass row-level security on a worker."
    for table, column in moved_tables(admin).items():
        place = placed.get(table)
        if place and (place.kind == Kind.COORDINATOR or place.column != column):
            yield f"{table} was distributed in another way. Run SELECT undistribute_table('{table}')."


def unprotected_shards(admin: BaseDatabaseWrapper) -> Iterator[str]:
    """Asks the shards themselves, since it is they that a worker reads and writes."""
    ((role,),) = ask(connection, "SELECT quote_literal(current_user)")
    role, moved = role.replace("%", "%%"), moved_tables(admin)
    for model in apps.get_models():
        table = model._meta.db_table
        if issubclass(model, OwnedModel) and set(on_shards(admin, table, _FORCED)) != {"t"}:
            yield f"A shard of {table} does not force row-level security."
        if getattr(model, "APPEND_ONLY", False) and table in moved:
            rewriting = _MAY.format(role=role, rights="UPDATE, DELETE, TRUNCATE")
            if "t" in on_shards(admin, table, rewriting):
                yield f"The role in DATABASE_URL can rewrite a shard of {table}."
