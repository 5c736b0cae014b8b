"""What only a real cluster can show. docs/citus.md says how to run these."""

import json
import re
import uuid
from contextlib import contextmanager
from zipfile import ZipFile

import psycopg
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import connection, connections, migrations, models, transaction
from django.db.migrations.loader import MigrationLoader

from audit import horizon
from audit.models import Checkpoint
from audit.sealing import seal_due
from memory.lifecycle.canary.needles import Needles
from memory.lifecycle.canary.tables import sweep_catalogue
from memory.models import Job
from memory.recall.retrieve import retrieve
from memory.recovery import backup as dumping
from memsteward.citus.distribute import moved_tables
from tenancy.citus import alter_columns, ask, on_citus, on_shards
from tenancy.models import OwnedForeignKey
from tenancy.operations import ProtectOwnerTable
from tenancy.roles import require_restricted_role
from tenancy.statements import run
from tests.cast import run_jobs
from tests.recovery.conftest import backup, command, stopped, storage  # noqa: F401

pytestmark = pytest.mark.usefixtures("cluster")


@pytest.fixture
def cluster(migrated):
    if not on_citus():
        pytest.skip("MEMSTEWARD_TEST_DATABASE_URL names no Citus coordinator.")


@pytest.fixture
def admin(cluster):
    return connections["admin"]


@contextmanager
def shard_of(table, key, alias="default"):
    """A connection straight to the worker that holds the key, and the shard's name there."""
    ((shard, host, port),) = ask(
        connections["admin"],
        """SELECT shard_name(%s, shardid), nodename, nodeport FROM pg_dist_shard_placement
           WHERE shardid = get_shard_id_for_distribution_column(%s, %s::uuid)""",
        *(table, table, key),
    )
    given = connections[alias].settings_dict
    login = {"dbname": given["NAME"], "user": given["USER"], "password": given["PASSWORD"]}
    with psycopg.connect(host=host, port=port, autocommit=True, **login) as worker:
        worker.execute("SET citus.enable_manual_changes_to_shards = on")
        yield worker, shard


def test_each_statement_of_a_recall_touches_one_shard(owner, colleague):
    owner.remember("I drink green tea")
    colleague.remember("I drink black tea")
    statements = []

    def record(execute, sql, values, many, context):
        statements.append((sql, values))
        return execute(sql, values, many, context)

    with connection.execute_wrapper(record):
        assert retrieve(owner.caller, "tea").items
    ((port,),) = ask(
        connection,
        """SELECT nodeport FROM pg_dist_shard_placement
           WHERE shardid = get_shard_id_for_distribution_column('memory_memory', %s::uuid)""",
        owner.id,
    )
    planned = [each for each in statements if each[0].split()[0] not in ("SET", "COMMIT")]
    # Settings with policy, census, shortlist, trace, first use and audit event.
    assert len(planned) == 6
    for sql, values in planned:
        with owner.scope():
            ((plan,),) = run(f"EXPLAIN (FORMAT JSON) {sql}", values)
        text = json.dumps(plan)
        assert re.findall(r'"Task Count": (\d+)', text) == ["1"] and '"Subplans":' not in text, sql
        assert "audit_event" in sql or f"port={port} " in text, sql


def test_a_worker_itself_hides_other_peoples_rows(owner, colleague):
    owner.remember("I drink green tea")
    with shard_of("memory_memory", owner.id) as (worker, shard):
        for who, seen in (("", 0), (colleague.id, 0), (owner.id, 1)):
            worker.execute(f"SET memsteward.owner = '{who}'")
            assert worker.execute(f"SELECT count(*) FROM {shard}").fetchone() == (seen,)


def test_a_worker_itself_keeps_the_audit_log_from_changes(owner):
    with shard_of("audit_event", owner.company.organisation.id) as (worker, shard):
        assert worker.execute(f"SELECT count(*) FROM {shard}").fetchone()[0]
        for table in (shard, "audit_event"):
            for change in ("UPDATE {} SET reason = 'x'", "DELETE FROM {}", "TRUNCATE {}"):
                with pytest.raises(psycopg.errors.InsufficientPrivilege):
                    worker.execute(change.format(table))


def test_distribute_moves_nothing_twice_and_notices_an_unprotected_shard(admin):
    assert "Moved 0 tables" in command("distribute")
    on_shards(admin, "memory_turn", "ALTER TABLE %s NO FORCE ROW LEVEL SECURITY")
    on_shards(admin, "audit_event", "GRANT DELETE ON %s TO PUBLIC")
    try:
        with pytest.raises(CommandError) as refusal:
            command("distribute")
    finally:
        on_shards(admin, "memory_turn", "ALTER TABLE %s FORCE ROW LEVEL SECURITY")
        on_shards(admin, "audit_event", "REVOKE DELETE ON %s FROM PUBLIC")
    assert "memory_turn does not force" in str(refusal.value)
    assert "rewrite a shard of audit_event" in str(refusal.value)


def test_a_process_refuses_to_serve_if_workers_would_not_learn_the_owner():
    with transaction.atomic():
        ask(connection, "SET LOCAL citus.propagate_set_commands = none")
        with pytest.raises(ImproperlyConfigured, match="propagate_set_commands"):
            require_restricted_role()


def test_a_later_migration_can_add_an_owner_table_and_a_column(admin):
    state = MigrationLoader(admin).project_state()
    key, owner_id = ("id", models.UUIDField(primary_key=True)), ("owner_id", models.UUIDField())
    steps = (
        migrations.CreateModel("Later", [key, owner_id, ("memory", OwnedForeignKey("memory.Memory"))]),
        migrations.AddField("Later", "note", models.TextField(default="")),
        migrations.AddField("Later", "count", models.PositiveIntegerField(default=0)),
    )
    try:
        for step in steps:
            migration = migrations.Migration("later", "memory")
            migration.operations = [step, ProtectOwnerTable("Later")]
            with admin.schema_editor() as editor:
                state = migration.apply(state, editor)
        assert moved_tables(admin)["memory_later"] == "owner_id"
        protected = """SELECT relforcerowsecurity AND attstattarget = 0 FROM pg_class
            JOIN pg_attribute ON attrelid = oid AND attname = 'note' WHERE oid = '%s'::regclass"""
        assert set(on_shards(admin, "memory_later", protected)) == {"t"}
    finally:
        ask(admin, "DROP TABLE IF EXISTS memory_later")


def test_sealing_waits_for_a_commit_that_a_worker_has_yet_to_hear_of(owner, monkeypatch):
    monkeypatch.setattr(horizon, "PATIENCE_SECONDS", 0.2)
    organisation_id = owner.company.organisation.id
    with shard_of("audit_event", organisation_id) as (worker, _):
        worker.execute("BEGIN; PREPARE TRANSACTION 'undecided'")
        try:
            seal_due([organisation_id])
        finally:
            worker.execute("COMMIT PREPARED 'undecided'")
    assert not Checkpoint.objects.exists()
    seal_due([organisation_id])
    assert Checkpoint.objects.exists()


def test_the_canary_reads_the_statistics_of_shards(owner, admin):
    for _ in range(2):
        Job.objects.create(
            organisation_id=owner.id, principal_id=owner.id, subject_id=uuid.uuid4(), kind="zanzibar"
        )
    alter_columns(admin, "memory_job", ["kind SET STATISTICS -1"])
    ask(admin, "ANALYZE memory_job")
    places = [hit.place for hit in sweep_catalogue(admin, Needles(["zanzibar"]))]
    assert any(re.fullmatch(r"memory_job_\d+\.kind", place) for place in places)


def test_a_backup_sees_one_moment_on_every_worker(company, backup, monkeypatch):  # noqa: F811
    people, dump = [company.person(f"person-{number}") for number in range(6)], dumping._dump_table

    def write_meanwhile(*arguments):
        while people:
            people.pop().remember("I drink green tea")
        return dump(*arguments)

    monkeypatch.setattr(dumping, "_dump_table", write_meanwhile)
    backup.make()
    with ZipFile(backup.path) as archive:
        assert archive.read("tables/memory_memory.copy") == b""
        assert b"memory.created" not in archive.read("tables/audit_event.copy")
        assert b"acme" in archive.read("tables/accounts_organisation.copy")


def test_a_restored_database_is_distributed_with_its_rows_and_leaves_none_behind(
    owner,
    colleague,
    admin,
    backup,  # noqa: F811
):
    owner.remember("I drink green tea")
    forgotten = colleague.remember("I drink black tea")
    backup.make()
    colleague.forget(forgotten)
    assert "memsteward distribute" in backup.restore()
    assert not moved_tables(admin)
    command("distribute", shards=4)
    run_jobs()
    assert (owner.recalled("tea"), colleague.recalled("tea")) == (["I drink green tea"], [])
    owner.remember("I like jazz")
    assert "intact" in command("audit_verify")
    for table in moved_tables(admin):
        assert ask(admin, "SELECT pg_relation_size(%s)", table) == [(0,)], table
