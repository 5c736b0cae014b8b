"""What PostgreSQL itself says about every table of owner data."""

import pytest
from django.apps import apps
from django.db import connections

from tenancy.models import OwnedModel

OWNER_TABLES = sorted(model._meta.db_table for model in apps.get_models() if issubclass(model, OwnedModel))


@pytest.fixture
def ask(migrated):
    def rows(sql, *parameters):
        with connections["admin"].cursor() as cursor:
            cursor.execute(sql, parameters)
            return cursor.fetchall()

    return rows


def test_every_table_with_an_owner_is_known(ask):
    found = ask("SELECT table_name FROM information_schema.columns WHERE column_name = 'owner_id'")
    assert sorted(name for (name,) in found) == OWNER_TABLES


@pytest.mark.parametrize("table", OWNER_TABLES)
def test_row_level_security_is_forced(ask, table):
    assert ask("SELECT relrowsecurity, relforcerowsecurity FROM pg_class WHERE relname = %s", table) == [
        (True, True)
    ]
    ((command, rule),) = ask("SELECT cmd, qual FROM pg_policies WHERE tablename = %s", table)
    assert command == "ALL" and rule.startswith("(owner_id = ")


@pytest.mark.parametrize("table", OWNER_TABLES)
def test_every_key_and_index_starts_with_the_owner(ask, table):
    keys = ask(
        "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = %s::regclass AND contype = 'f'",
        table,
    )
    indexes = ask("SELECT indexdef FROM pg_indexes WHERE tablename = %s", table)
    assert indexes and all("(owner_id" in definition for (definition,) in keys + indexes)
    (model,) = (model for model in apps.get_models() if model._meta.db_table == table)
    assert len(keys) == sum(field.is_relation for field in model._meta.concrete_fields)


@pytest.mark.parametrize("table", OWNER_TABLES)
def test_no_text_is_sampled_into_statistics(ask, table):
    sampled = ask(
        """SELECT attname FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
           WHERE attrelid = %s::regclass AND attnum > 0
             AND attstattarget IS DISTINCT FROM 0 AND typlen < 0""",
        table,
    )
    assert sampled == []
