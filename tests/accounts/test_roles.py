import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.urls import reverse

from accounts.callers import Staff, caller_for_user
from accounts.invitations import invite
from accounts.keys import create_key, rotate_key
from accounts.models import Credential, Role, User
from accounts.organisations import create_user
from accounts.roles import change_roles
from tenancy.errors import Forbidden, Problem
from tests.accounts.people import accept, path_of
from tests.cast import Api
from tests.console.visitors import Visitor


def staff(user):
    user.refresh_from_db()
    return Staff(caller_for_user(user).actor, frozenset(user.roles))


def invited_by(user, email, roles=()):
    accept(invite(staff(user), email=email, roles=roles).url)
    return User.objects.get(email=email)


def key_of(user):
    return Api(create_key(staff(user), name="Script", kind="admin_key", roles=["admin"]).secret)


def set_roles(api, user, status, roles, **fields):
    path = f"/v1/admin/accounts/{user.principal.public_id}"
    return api.expect(status, "PATCH", path, {"roles": roles, **fields})


def test_an_admin_gives_a_colleague_any_role_but_never_themselves(boss, ada):
    assert change_roles(staff(boss.account), ada.principal_id, ["ediscovery"]).roles == ["ediscovery"]
    with pytest.raises(Forbidden):
        change_roles(staff(boss.account), boss.id, ["admin", "ediscovery"])


def test_no_key_gives_its_maker_a_role(boss, company):
    with pytest.raises(Forbidden):
        create_key(staff(boss.account), name="Mine", kind="admin_key", roles=["ediscovery"])
    company.admin()
    with pytest.raises(Forbidden):
        rotate_key(staff(boss.account), Credential.objects.get(kind="admin_key").id)
    made = {"name": "Second", "kind": "admin_key", "roles": ["admin"]}
    second_hand = Api(key_of(boss.account).expect(201, "POST", "/v1/admin/keys", made)["secret"])
    assert set_roles(second_hand, boss.account, 403, ["admin", "ediscovery"])["code"] == "self_grant"


def test_no_invitation_gives_its_sender_a_role(boss):
    me = boss.account
    with pytest.raises(Forbidden):
        invite(staff(me), email="me-again@example.com", roles=["ediscovery"])
    second, third = invited_by(me, "2@example.com", ["admin"]), invited_by(me, "3@example.com")
    for giver, taker in ((me, third), (second, me), (second, third)):
        with pytest.raises(Forbidden):
            change_roles(staff(giver), taker.principal_id, ["admin", "ediscovery"])
    assert change_roles(staff(second), third.principal_id, ["admin"]).roles == ["admin"]


def test_people_invited_by_someone_with_every_role_appoint_each_other(owner):
    first = create_user(owner.caller, roles=Role)
    admin, other = invited_by(first, "2@example.com", ["admin"]), invited_by(first, "3@example.com")
    assert change_roles(staff(admin), other.principal_id, ["auditor"]).roles == ["auditor"]


def test_losing_a_role_ends_the_keys_and_invitations_that_could_bring_it_back(boss, company, owner):
    create_user(owner.caller, roles=[Role.ADMIN])
    key, invited = key_of(boss.account), invite(staff(boss.account), email="2@example.com", roles=["admin"])
    set_roles(company.admin(), boss.account, 200, [])
    assert key.get("/v1/admin/keys").status_code == 401
    assert Visitor().get(path_of(invited.url)).status_code == 404


def test_the_last_admin_stays(boss, company):
    assert set_roles(company.admin(), boss.account, 422, ["auditor"])["code"] == "last_admin"
    refusal = company.admin().expect(422, "POST", "/v1/admin/deactivations", {"user_id": "boss"})
    assert refusal["code"] == "last_admin"


def test_the_last_admin_is_not_erased_until_there_is_another(boss, owner, company):
    boss.remember("I own a quokka.")
    owner.remember("I play the cello.")
    assert boss.expect(422, "POST", "/v1/erasures")["code"] == "last_admin"
    company.admin().expect(422, "POST", "/v1/admin/erasures", {"user_id": "boss"})
    browser = Client()
    browser.force_login(boss.account)
    for path in (reverse("console:erase"), reverse("staff:erasures")):
        assert (
            "This is the last admin" in browser.post(path, {"user_id": "boss", "confirmation": "erase"}).text
        )
    assert boss.recalled("my quokka") == ["I own a quokka."]
    create_user(owner.caller, roles=[Role.ADMIN])
    boss.expect(202, "POST", "/v1/erasures")


def test_an_admin_with_nobody_else_in_the_organisation_can_be_erased(boss):
    boss.expect(202, "POST", "/v1/erasures")


def test_two_admins_cannot_remove_each_other_at_once(boss, owner):
    one, two = boss.account, create_user(owner.caller, roles=[Role.ADMIN])

    def remove(giver, taker):
        try:
            return change_roles(giver, taker.principal_id, [])
        except Problem:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(remove, [staff(one), staff(two)], [two, one])).count(None) == 1
    assert User.objects.filter(roles=["admin"]).count() == 1


def test_a_change_made_meanwhile_is_not_overwritten(ada, company):
    set_roles(company.admin(), ada, 200, ["auditor"], expected=[])
    assert set_roles(company.admin(), ada, 409, ["ediscovery"], expected=[])["code"] == "stale_version"


def test_the_operator_appoints_a_first_admin(ada):
    call_command("set_roles", org="acme", user="ada", role=["admin"], stdout=io.StringIO())
    assert staff(ada).roles == {"admin"}
