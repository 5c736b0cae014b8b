"""Hand-written statements: their values, their batches, and what is left after one fails."""

import uuid
from datetime import UTC, date, datetime

import pytest
from django.db import DataError, OperationalError, connection, connections, transaction

from tenancy.statements import pipelined, run, uuids

pytestmark = pytest.mark.usefixtures("database")


@pytest.mark.parametrize("prepared", [True, False])
@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("text", "'; -- %s $1 \\ 🙂"),
        ("text", ""),
        ("text", None),
        ("text[]", ['a,"b"', "{c}", "NULL", "\\"]),
        ("bytea", b"\0\\x"),
        ("uuid", uuid.UUID(int=7)),
        ("bool", False),
        ("bigint", 2**40),
        ("float", 0.1 + 0.2),
        ("float", -1e-300),
        ("float", float("inf")),
        ("date", date(987, 3, 3)),
        ("timestamptz", datetime(2026, 3, 3, 9, 30, 0, 123, UTC)),
    ],
)
def test_a_value_comes_back_as_it_went(settings, prepared, kind, value):
    settings.PREPARED_STATEMENTS = prepared
    assert run(f"SELECT %(value)s::{kind}, %(value)s::{kind}", {"value": value}) == [(value, value)]


def test_text_is_not_cut_short_at_a_nul():
    with pytest.raises(DataError):
        run("SELECT %s::text", ["one\0two"])


def test_ids_go_as_one_packed_array():
    keys = [uuid.UUID(int=1), uuid.UUID(int=2)]
    assert run("SELECT %s::uuid[], %s::uuid[]", [uuids(keys), uuids([])]) == [(keys, [])]


def test_a_batch_raises_its_first_error_and_its_statements_work_afterwards():
    def batch(divisor):
        with pipelined():
            return run("SELECT 6 / %s::int", [divisor]), run("SELECT 'after a failure'::text", ())

    with pytest.raises(DataError, match="division by zero"):
        batch(0)
    assert batch(2) == ([(3,)], [("after a failure",)])


def test_a_batch_inside_a_batch_is_refused_and_the_outer_one_goes_on():
    with pipelined():
        before = run("SELECT 1", ())
        with pytest.raises(RuntimeError, match="inside another"), pipelined():
            pass
        after = run("SELECT 2", ())
    assert (before, after) == ([(1,)], [(2,)])


def test_the_first_statement_of_a_transaction_is_undone_with_it():
    with transaction.atomic():
        run("SELECT set_config('memsteward.test', 'set', false)", ())
        transaction.set_rollback(True)
    assert run("SELECT current_setting('memsteward.test', true)", ()) == [("",)]


def test_a_statement_that_the_server_has_lost_fails_once():
    sql = "SELECT 'prepared again'::text"
    run(sql, ())
    ((name,),) = run("SELECT name FROM pg_prepared_statements WHERE statement = %s", [sql])
    connection.cursor().execute(f"DEALLOCATE {name}")
    with pytest.raises(Exception, match="does not exist"):
        run(sql, ())
    assert run(sql, ()) == [("prepared again",)]


def test_a_lost_connection_is_an_outage_and_is_not_used_again():
    ((process,),) = run("SELECT pg_backend_pid()", ())
    connections["admin"].cursor().execute("SELECT pg_terminate_backend(%s, 10000)", [process])
    with pytest.raises(OperationalError):
        run("SELECT pg_backend_pid()", ())
    connection.close()
    assert run("SELECT pg_backend_pid()", ()) != [(process,)]
