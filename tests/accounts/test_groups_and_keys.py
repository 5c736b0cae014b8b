from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Credential, Group, StaffReply
from memsteward.demo.clock import as_of
from tests.cast import Api, tables_holding


@pytest.fixture
def admin(company):
    return company.admin()


def test_a_group_takes_people_who_have_no_account_and_have_never_written(admin):
    group = f"/v1/admin/groups/{admin.expect(201, 'POST', '/v1/admin/groups', {'name': 'Sales'})['id']}"
    for user_id in ("team/ada", "team/ada", "bo"):
        admin.expect(201, "POST", f"{group}/members", {"user_id": user_id})
    assert admin.expect(200, "PATCH", group, {"name": "Retail"})["size"] == 2
    admin.expect(204, "DELETE", f"{group}/members/team/ada")
    assert [member["user_id"] for member in admin.items(f"{group}/members")] == ["bo"]
    assert list(admin.expect(400, "POST", "/v1/admin/groups", {"name": "RETAIL"})["fields"]) == ["name"]
    assert list(admin.expect(400, "POST", f"{group}/members", {"user_id": "a b"})["fields"]) == ["user_id"]
    admin.expect(204, "DELETE", group)
    assert admin.items("/v1/admin/groups") == []


def test_both_keys_work_during_a_rotations_overlap_and_only_the_new_one_after(admin):
    old = admin.expect(201, "POST", "/v1/admin/keys", {"name": "Chat"})
    path = f"/v1/admin/keys/{old['id']}"
    new = admin.expect(201, "POST", f"{path}/rotate", {"overlap_seconds": 3600})

    def answers():
        return [Api(key["secret"], "ada").get("/v1/memory").status_code for key in (old, new)]

    assert old["last_used_at"] is None and answers() == [200, 200]
    rotated = admin.expect(200, "GET", path)
    assert rotated["last_used_at"] and rotated["successor"] == new["id"] and "secret" not in rotated
    admin.expect(409, "POST", f"{path}/rotate")
    with as_of(timezone.now() + timedelta(minutes=61)):
        assert answers() == [401, 200]


def test_staff_never_see_or_rotate_a_personal_token(admin, owner):
    owner.token()
    token = Credential.objects.get(kind="personal_token").public_id
    assert token not in [key["id"] for key in admin.items("/v1/admin/keys")]
    admin.expect(404, "POST", f"/v1/admin/keys/{token}/rotate")


def test_revoking_a_new_key_does_not_hide_it_from_the_auditor(admin, company):
    Credential.objects.update(created_at=timezone.now() - timedelta(days=31))
    key = admin.expect(201, "POST", "/v1/admin/keys", {"name": "Brief"})
    admin.expect(204, "DELETE", f"/v1/admin/keys/{key['id']}")
    _, seen = company.admin(["auditor"]).expect(200, "GET", "/v1/admin/review")["new_keys"]
    assert (seen["name"], seen["live"], seen["made_by"]) == ("Brief", False, "the admin key “Test”")


def test_a_retry_makes_no_second_key_and_never_gets_the_secret(admin, company):
    retry = {"headers": {"Idempotency-Key": "once"}}
    assert admin.post("/v1/admin/keys", {}, **retry).status_code == 400
    first, again = (admin.post("/v1/admin/keys", {"name": "Chat"}, **retry) for _ in range(2))
    assert (again.status_code, again["Idempotent-Replayed"]) == (201, "true")
    assert again.json() == {**first.json(), "secret": None}
    assert tables_holding(first.json()["secret"]) == set() and tables_holding("Chat") == {
        "accounts_credential"
    }
    assert admin.post("/v1/admin/keys", {"name": "Other"}, **retry).json()["code"] == "idempotency_mismatch"
    assert company.admin().post("/v1/admin/keys", {"name": "Chat"}, **retry).json()["secret"]


def test_a_retry_waits_for_the_first_request_and_repeats_an_empty_answer(admin):
    retry = {"headers": {"Idempotency-Key": "once"}}
    path = f"/v1/admin/groups/{admin.expect(201, 'POST', '/v1/admin/groups', {'name': 'Sales'})['id']}"
    assert [admin.delete(path, **retry).status_code for _ in range(2)] == [204, 204]
    assert not Group.objects.exists()
    StaffReply.objects.update(status=None)
    assert admin.delete(path, **retry).json()["code"] == "in_progress"
