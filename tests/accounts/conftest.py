import pytest

from accounts.models import Role
from accounts.organisations import create_user
from tests.accounts.people import PASSWORD
from tests.accounts.servers import mail_server, provider_server
from tests.console.conftest import visit  # noqa: F401


@pytest.fixture(autouse=True)
def quick_hashes(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def ada(owner):
    """The owner's account, with a password and no role."""
    return create_user(owner.caller, email="ada@example.com", name="Ada", password=PASSWORD)


@pytest.fixture
def boss(company):
    """A person whose account is an admin and nothing else."""
    person = company.person("boss")
    person.account = create_user(person.caller, email="boss@example.com", name="Boss", roles=[Role.ADMIN])
    return person


@pytest.fixture
def mailbox(settings):
    with mail_server() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        settings.EMAIL_USE_TLS, settings.DEFAULT_FROM_EMAIL = False, "memory@example.com"
        yield server


@pytest.fixture
def provider(settings):
    settings.SSO_PRIVATE_HOSTS = ["127.0.0.1"]
    with provider_server() as server:
        yield server
