import pytest

from tests.cast import Api
from tests.personas.things import Bot


@pytest.fixture
def app(company):
    """The service key, with no X-User-Id."""
    return Api(company.service_key.secret)


@pytest.fixture
def bot(owner):
    """As its one manager reaches it."""
    return Bot.made_by(owner)


@pytest.fixture
def itself(bot, company):
    return bot.with_token(company)


@pytest.fixture
def admin(company):
    return company.admin()
