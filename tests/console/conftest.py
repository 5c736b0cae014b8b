import pytest

from tests.console.visitors import portal_link, signed_in


@pytest.fixture
def console(owner):
    """The owner's browser, in by portal link."""
    return signed_in(portal_link(owner))
