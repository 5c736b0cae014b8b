import pytest

from accounts.callers import caller_for_operator
from memory.personas.managers import create_persona


@pytest.fixture
def persona(owner):
    owner.remember("I keep bees on the roof.")
    return create_persona(owner.company.operator, "Helper", manager_id=owner.id)


@pytest.fixture
def as_bot(owner, persona):
    return caller_for_operator(owner.company.organisation, persona.public_id)
