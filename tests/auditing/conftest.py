import pytest
from django.db import connections

from audit import sealing
from audit.models import Event
from tests.console.conftest import visit  # noqa: F401


def tamper(sql, *values):
    """As someone who owns the database, but has neither the secret key nor the file storage."""
    with connections["admin"].cursor() as cursor:
        cursor.execute(sql, values)


def event_ids(company):
    return list(
        Event.objects.filter(organisation_id=company.organisation.id)
        .order_by("id")
        .values_list("id", flat=True)
    )


@pytest.fixture
def short_checkpoints(monkeypatch):
    monkeypatch.setattr(sealing, "EVENTS_A_CHECKPOINT", 4)
    monkeypatch.setattr(sealing, "CHECKPOINTS_A_TRANSACTION", 2)


@pytest.fixture
def auditor(company):
    return company.admin(["auditor"])
