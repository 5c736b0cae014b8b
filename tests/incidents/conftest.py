import pytest

from accounts.credentials import create_service_key
from tests.cast import Api
from tests.console.conftest import visit  # noqa: F401

INCIDENTS, POISON = "/v1/admin/incidents", "I buy my tea from Brackwater."


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """However slow the machine, the request finishes its step unless a test cuts it short."""
    monkeypatch.setattr("memory.incidents.manage.AT_ONCE_SECONDS", 600)
    monkeypatch.setattr("memory.incidents.selection.PREVIEW_SECONDS", 600)


@pytest.fixture
def admin(company):
    return company.admin(["admin"])


@pytest.fixture
def leaked(company):
    return create_service_key(actor=company.operator, name="Leaked")


@pytest.fixture
def intruder(leaked, owner):
    """Whoever has the leaked key, acting as the owner."""
    return Api(leaked.secret, owner.user_id)


@pytest.fixture
def quarantine(admin, leaked):
    """Opens an incident, on the leaked key unless told otherwise, and gives its route."""

    def opening(**selection):
        body = {"name": "Leak", **(selection or {"key": leaked.credential.public_id})}
        return f"{INCIDENTS}/{admin.expect(201, 'POST', INCIDENTS, body)['id']}"

    return opening
