from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.db import connections

from accounts.models import Identity, User
from accounts.organisations import create_user
from memory.lifecycle.canary.needles import Needles
from memory.lifecycle.canary.tables import sweep_catalogue
from memory.lifecycle.erasure import erase
from tests.cast import run_jobs, tables_holding

WORD = "zorbquil"


def test_an_erased_account_is_in_no_table_and_no_sample_of_the_planner(company):
    # The planner keeps no sample of a column with one value.
    people = [company.person(f"{WORD}-{number}") for number in range(2)]
    for number, person in enumerate(people):
        user, name = create_user(person.caller), f"{WORD}-{number}"
        User.objects.filter(id=user.id).update(name=name, email=f"{name}@example.com")
        EmailAddress.objects.create(user=user, email=f"{name}@example.com")
        Authenticator.objects.create(user=user, type="recovery_codes", data={"seed": name})
        Identity.objects.create(organisation=company.organisation, user=user, issuer="i", subject=name)
    tables = tables_holding(WORD)
    assert len(tables) == 5
    with connections["admin"].cursor() as cursor:
        cursor.execute(f"ANALYZE {', '.join(tables)}")

    for person in people:
        erase(person.caller)
    run_jobs()

    assert tables_holding(WORD) == set()
    assert list(sweep_catalogue(connections["admin"], Needles([WORD]))) == []
