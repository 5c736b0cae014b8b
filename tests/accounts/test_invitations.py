from django.utils import timezone

from accounts.models import Invitation, User
from accounts.upkeep import remove_lapsed_rows
from tests.accounts.people import PASSWORD, accept, path_of, with_password
from tests.cast import tables_holding
from tests.console.visitors import Visitor, portal_link, signed_in


def invite(company, **fields):
    return company.admin().expect(
        201, "POST", "/v1/admin/invitations", {"email": "new@example.com", **fields}
    )


def is_dead(invitation):
    return Visitor().get(path_of(invitation["url"])).status_code == 404


def test_an_invitation_is_mailed_gives_its_roles_and_works_once(company, mailbox):
    invitation = invite(company, email="New@example.com", roles=["auditor"])
    assert invitation["mailed"] and mailbox.link_for("new@example.com") == invitation["url"]
    assert tables_holding(invitation["url"].rpartition("/")[2]) == set()
    assert "too short" in accept(invitation["url"], password="short").page.text
    assert accept(invitation["url"]).page.redirect_chain[-1][0] == "/admin/review"
    assert User.objects.get().roles == ["auditor"] and with_password("new@example.com").is_signed_in
    assert is_dead(invitation)


def test_an_invitation_survives_a_mail_server_that_is_down(company, mailbox):
    mailbox.shutdown()
    mailbox.server_close()
    invitation = invite(company)
    assert not invitation["mailed"] and accept(invitation["url"]).is_signed_in


def test_replaced_revoked_and_expired_invitations_are_dead(company):
    replaced, revoked, expired = invite(company), invite(company), invite(company, email="late@example.com")
    company.admin().expect(204, "DELETE", f"/v1/admin/invitations/{revoked['id']}")
    Invitation.objects.filter(email="late@example.com").update(expires_at=timezone.now())
    assert is_dead(replaced) and is_dead(revoked) and is_dead(expired)
    remove_lapsed_rows()
    assert tables_holding("@example.com") == set()


def test_the_link_alone_never_opens_an_existing_persons_memory(company, owner, colleague):
    owner.remember("I live in Lisbon")
    path = path_of(invite(company, user_id="ada")["url"])
    for other in (Visitor(), signed_in(portal_link(colleague))):
        other.get("/sign-in")
        token = other.cookies["csrftoken"].value
        page = other.post(path, {"name": "Admin", "password": PASSWORD, "csrfmiddlewaretoken": token})
        assert "show that it’s you" in page.text
    assert not User.objects.exists()
    signed_in(portal_link(owner)).fill(path, name="Ada", password=PASSWORD)
    assert "Lisbon" in with_password("new@example.com").get("/memories").text


def test_an_address_with_an_account_is_refused_without_telling_on_other_organisations(ada, company, outsider):
    refusal = company.admin().expect(400, "POST", "/v1/admin/invitations", {"email": ada.email})
    assert list(refusal["fields"]) == ["email"]
    elsewhere = invite(outsider.company, email=ada.email)
    assert "in use" in accept(elsewhere["url"]).page.text and not is_dead(elsewhere)
