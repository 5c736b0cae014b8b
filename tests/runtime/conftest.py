import pytest

from memsteward.embedded.stores import Stores
from tests.harness.plugin import temporary_home
from tests.harness.product import Product, clean_environment


@pytest.fixture
def fresh():
    """Make products that are not started yet, and close them afterwards."""
    made = []

    def make(*arguments, **options):
        made.append(Product(*arguments, **options))
        return made[-1]

    yield make
    for product in reversed(made):
        product.close()


@pytest.fixture
def servers():
    """The URLs of an empty PostgreSQL and Redis, standing in for an operator's own."""
    with temporary_home() as home:
        stores = Stores(home, clean_environment(), durable=False)
        with stores.running():
            yield stores.urls
