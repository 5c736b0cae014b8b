"""What a recall costs, and that nothing it reads can be stale."""

import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from django.db import DataError, connection, transaction

from accounts.credentials import revoke
from audit.models import Event
from memory.models import Memory, Trace
from memory.recall.budget import count_tokens
from memory.recall.retrieve import retrieve
from tenancy.citus import on_citus


@contextmanager
def recorded():
    statements = []

    def record(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(record):
        yield statements


@pytest.mark.parametrize("memories", [1, 12])
def test_a_recall_takes_a_fixed_number_of_statements(owner, memories):
    for number in range(memories):
        owner.remember(f"Tea chest {number} holds batch {number * 7}")
    with recorded() as statements:
        assert owner.recalled("tea chest") and owner.recalled("tea chest")
    # The key; then the owner, settings with policy, census, shortlist, trace and audit event.
    # A memory's first use in a day is recorded too.
    reads = f"SELECT {'SET' if on_citus() else 'SELECT'} SELECT SELECT SELECT"
    first, later = (f"{reads} {used}INSERT INSERT COMMIT" for used in ("UPDATE ", ""))
    assert " ".join(sql.split()[0] for sql in statements) == f"{first} {later}"
    for sql in statements:
        assert len(re.findall(r"FROM memory_", sql)) <= len(re.findall(r"owner_id = %\(owner\)s", sql))


def test_the_columns_read_of_every_memory_come_first_in_its_row(owner):
    owner.remember("I drink green tea")
    with recorded() as statements:
        owner.retrieve("tea")
    census, shortlist = (sql.partition("UNION ALL")[0] for sql in statements if "lexicon" in sql)
    named = set(re.findall(r"(?<![:\w])\w+", census + shortlist.partition("SELECT ctid")[2]))
    with connection.cursor() as cursor:
        columns = [
            each.name for each in connection.introspection.get_table_description(cursor, "memory_memory")
        ]
    assert named.intersection(columns) == set(columns[: columns.index("embedding") + 1])


RECALL_AND_COUNT_PREPARED = """
import sys
from django.db import connection
from tests.cast import Api
print(Api(sys.stdin.read(), "ada").recalled("tea"))
print(connection.connection.execute("SELECT count(*) FROM pg_prepared_statements").fetchone()[0])
"""


def test_recall_works_with_prepared_statements_off(owner):
    owner.remember("I drink green tea")
    done = subprocess.run(
        [sys.executable, "-c", "import django; django.setup()" + RECALL_AND_COUNT_PREPARED],
        env=os.environ | {"MEMSTEWARD_PREPARED_STATEMENTS": "off"},
        input=owner.key,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.stdout.splitlines() == ["['I drink green tea']", "0"], done.stderr
    owner.retrieve("tea")
    assert connection.connection.execute("SELECT count(*) FROM pg_prepared_statements").fetchone()[0]


def test_every_change_counts_at_the_next_recall(owner, company):
    memory = owner.remember("I drink green tea")
    assert owner.recalled("tea") == ["I drink green tea"]
    owner.expect(200, "PATCH", f"/v1/memory/{memory['id']}", {"text": "I drink black tea"})
    assert owner.recalled("tea") == ["I drink black tea"]
    for change, undo in [
        ({"paused": True}, {"paused": False}),
        ({"blocked_categories": ["food"]}, {"blocked_categories": []}),
    ]:
        owner.change_settings(**change)
        assert owner.recalled("tea") == []
        owner.change_settings(**undo)
        assert owner.recalled("tea")
    owner.forget(memory)
    assert owner.recalled("tea") == []
    revoke(company.service_key.credential, actor=company.operator)
    owner.expect(401, "POST", "/v1/memory/retrieve", {"query": "tea"})


def test_a_recall_does_not_wait_for_a_write_that_holds_its_memory(owner):
    owner.remember("I drink green tea")
    found = []

    def recall():
        found.extend(owner.recalled("tea"))
        connection.close()

    with owner.scope():
        list(Memory.objects.select_for_update())
        other = threading.Thread(target=recall)
        other.start()
        other.join(20)
        assert found == ["I drink green tea"]


@pytest.mark.parametrize("query", ["?", "the", "'; --", "%(owner)s {1:2}/3", "🙂", "word " * 1500])
def test_any_query_is_answered(owner, query):
    owner.remember("I drink green tea")
    answer = owner.retrieve(query)
    assert answer["tokens"] == count_tokens(answer["context"])


def test_a_recall_whose_trace_cannot_be_written_is_not_answered(owner):
    owner.remember("I drink green tea")
    with pytest.raises(DataError):
        retrieve(owner.caller, "tea", token_budget=2**40)
    assert not Event.objects.filter(action="memory.recalled").exists()
    assert owner.recalled("tea") == ["I drink green tea"]


def test_a_recall_inside_a_larger_transaction_does_not_commit_it(owner):
    owner.remember("I drink green tea")
    with owner.scope():
        assert retrieve(owner.caller, "tea").items
        transaction.set_rollback(True)
    with owner.scope():
        assert not Trace.objects.exists()
