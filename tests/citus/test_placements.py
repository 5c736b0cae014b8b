"""Every table can go where it is declared to go. These need no Citus."""

import pytest
from django.core.management import CommandError, call_command
from django.db import connections, transaction

from memsteward.citus.placements import UNENFORCED, placements
from memsteward.citus.schema import foreign_keys, obstacles
from tenancy.citus import ask, on_citus

ANY_TRIGGER = "suppress_redundant_updates_trigger()"


@pytest.fixture
def admin(migrated):
    return connections["admin"]


@pytest.fixture
def plain(admin):
    if on_citus():
        pytest.skip("Citus itself refuses this.")


def test_every_table_has_a_placement_that_its_keys_allow(admin):
    assert list(obstacles(admin, placements())) == []
    assert set(placements()) == set(admin.introspection.table_names())


def test_a_table_with_no_placement_is_named(admin):
    placed = {table: place for table, place in placements().items() if table != "memory_webhook"}
    assert list(obstacles(admin, placed)) == [
        "memory_webhook has no placement in memsteward/citus/placements.py."
    ]


def test_each_foreign_key_that_citus_gives_up_exists_without_it(admin, plain):
    keys = foreign_keys(admin, placements())
    assert {(key.table, *key.columns) for key in keys if key.is_unenforced} == UNENFORCED


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ("CREATE UNIQUE INDEX bad ON memory_turn (turn_id)", "bad of memory_turn lacks owner_id"),
        ("CREATE UNIQUE INDEX bad ON memory_job (id) INCLUDE (principal_id)", "lacks principal_id"),
        ("ALTER TABLE audit_event ADD CONSTRAINT bad UNIQUE (id)", "lacks organisation_id"),
        ("ALTER TABLE memory_notice ADD FOREIGN KEY (principal_id) REFERENCES accounts_principal", "enforce"),
        ("ALTER TABLE memory_job ADD FOREIGN KEY (subject_id) REFERENCES accounts_principal", "enforce"),
        ("ALTER TABLE memory_job ADD FOREIGN KEY (subject_id) REFERENCES policies_case", "enforce"),
        (f"CREATE TRIGGER bad BEFORE UPDATE ON audit_event EXECUTE FUNCTION {ANY_TRIGGER}", "trigger bad"),
    ],
)
def test_a_change_that_citus_could_not_shard_is_found(plain, database, admin, change, complaint):
    with transaction.atomic(using="admin"):
        ask(admin, change)
        (found,) = obstacles(admin, placements())
        transaction.set_rollback(True, using="admin")
    assert complaint in found


def test_distribute_says_what_a_plain_server_lacks(plain):
    with pytest.raises(CommandError, match="CREATE EXTENSION citus"):
        call_command("distribute")
    with pytest.raises(CommandError, match="--shards must be"):
        call_command("distribute", shards=0)
