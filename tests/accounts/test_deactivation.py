from accounts.models import Principal, User
from ledger.kinds import Kind
from ledger.models import Entry
from memory.recovery.handlers import HANDLERS
from tests.accounts.people import with_password
from tests.console.visitors import Visitor, portal_link, signed_in, user_link


def test_deactivation_ends_every_way_in_and_reactivation_revives_none_of_them(ada, owner, colleague, company):
    owner.remember("I live in Lisbon")
    admin, who = company.admin(), {"user_id": "ada"}
    sessions = [with_password(), signed_in(portal_link(owner))]
    left_open = [with_password(), signed_in(portal_link(owner))]
    token, links, bystander = owner.token(), [user_link(owner), portal_link(owner)], colleague.token()

    since = admin.expect(200, "POST", "/v1/admin/deactivations", who)["deactivated_at"]
    assert since and admin.expect(200, "POST", "/v1/admin/deactivations", who)["deactivated_at"] == since
    assert not any(session.is_signed_in for session in sessions)
    assert "has been deactivated" in with_password().page.text
    assert owner.expect(422, "POST", "/v1/portal-links")["code"] == "deactivated"
    assert owner.texts() == ["I live in Lisbon"] and bystander.texts() == []

    assert admin.expect(200, "POST", "/v1/admin/reactivations", who)["deactivated_at"] is None
    assert not any(session.is_signed_in for session in left_open)
    assert token.get("/v1/memory").status_code == 401
    assert [Visitor().get(link).status_code for link in links] == [404, 404]
    assert with_password().is_signed_in and signed_in(portal_link(owner)).is_signed_in


def test_someone_with_no_account_is_deactivated_and_listed(owner, company, outsider):
    owner.remember("I live in Lisbon")
    outsider.company.admin().expect(404, "POST", "/v1/admin/deactivations", {"user_id": "ada"})
    company.admin().expect(200, "POST", "/v1/admin/deactivations", {"user_id": "ada"})
    (listed,) = company.admin().items("/v1/admin/accounts")
    assert (listed["user_id"], listed["has_account"]) == ("ada", False)


def test_the_ledger_deactivates_someone_again_after_a_restore(ada, company):
    company.admin().expect(200, "POST", "/v1/admin/deactivations", {"user_id": "ada"})
    entry = Entry.objects.get(kind=Kind.ACTIVE_CHANGED)
    Principal.objects.update(deactivated_at=None)
    User.objects.update(is_active=True)
    HANDLERS[entry.kind](entry, company.operator)
    assert Principal.objects.get().deactivated_at == entry.at and not with_password().is_signed_in
