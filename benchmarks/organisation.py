"""What benchmarks share: a temporary database, a company's people, and the table of two sizes."""

import argparse
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import django
from django.core.management import call_command
from django.db import connections
from django.test.utils import setup_test_environment

from memsteward.embedded.stores import Stores
from tests.harness.plugin import temporary_home
from tests.harness.product import clean_environment

MEMORIES_A_PERSON = 200
PEOPLE = """
    INSERT INTO accounts_principal (id, organisation_id, kind, external_id, created_at, tidy_at)
    SELECT gen_random_uuid(), %(organisation)s, 'person', n::text, now(), now() + interval '1 day'
    FROM generate_series(1, %(people)s) AS n"""


@contextmanager
def temporary_django() -> Iterator[None]:
    """Set Django up in this process, on throw-away stores and with none of the caller's settings."""
    with temporary_home() as home:
        stores = Stores(home, clean_environment(), durable=False)
        environment = stores.environment()
        os.environ.clear()
        os.environ.update(environment)
        with stores.running():
            django.setup()
            setup_test_environment(debug=False)
            call_command("migrate", verbosity=0)
            try:
                yield
            finally:
                connections.close_all()
                connections["default"].close_pool()


def load(size: int, *statements: str, each: int = MEMORIES_A_PERSON) -> Any:
    """A company with enough people for so many memories. The statements add its other rows."""
    # Django can't be set up, nor its models imported, until the temporary database has an address.
    from django.utils import timezone

    from memsteward.demo.clock import as_of
    from tests.cast import Company

    with as_of(timezone.now() - timedelta(days=91)):
        company = Company(f"of-{size}")
    values = {"size": size, "people": size // each, "organisation": company.organisation.id}
    with connections["admin"].cursor() as cursor:
        for statement in (PEOPLE, *statements):
            cursor.execute(statement, values)
        cursor.execute("ANALYZE")
    return company


def compare(
    measure: Callable[[int], dict[str, float]], description: str | None, *, of: str = "memories"
) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--small", type=int, default=100_000, help="the larger size is ten times this")
    small = parser.parse_args().small
    with temporary_django():
        few, many = measure(small), measure(small * 10)
    print(f"| | {small:,} {of} | {small * 10:,} | Ratio |\n|---|---|---|---|")
    for name, before in few.items():
        print(f"| {name} | {before:,.0f} ms | {many[name]:,.0f} ms | {many[name] / before:.1f} |")
