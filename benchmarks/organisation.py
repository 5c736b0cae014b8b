"""What the admin benchmarks share: a temporary database, a company's people, and the table of two sizes."""

from datetime import timedelta
from typing import Any

MEMORIES_A_PERSON = 200
PEOPLE = """
    INSERT INTO accounts_principal (id, organisation_id, kind, external_id, created_at, tidy_at)
    SELECT gen_random_uuid(), %(organisation)s, 'person', n::text, now(), now() + interval '1 day'
    FROM generate_series(1, %(people)s) AS n"""


def load(size: int, *statements: str) -> Any:
    """A company with enough people for so many memories. The statements add its other rows."""
    # Django can't be set up, nor its models imported, until the temporary database has an address.
    from django.db import connections
    from django.utils import timezone

    from memsteward.demo.clock import as_of
    from tests.cast import Company

    with as_of(timezone.now() - timedelta(days=91)):
        company = Company(f"of-{size}")
    values = {"size": size, "people": size // MEMORIES_A_PERSON, "organisation": company.organisation.id}
    with connections["admin"].cursor() as cursor:
        for statement in (PEOPLE, *statements):
            cursor.execute(statement, values)
        cursor.execute("ANALYZE")
    return company
