from urllib.parse import urlsplit

import httpx
import pytest

from accounts.models import Identity, User
from tests.accounts.people import with_password
from tests.accounts.servers import CLIENT_SECRET, provider_server
from tests.cast import tables_holding
from tests.console.visitors import Visitor, signed_in, user_link


def way_back(leaving):
    back = urlsplit(httpx.get(leaving.context["url"], trust_env=False).headers["Location"])
    return f"{back.path}?{back.query}"


def leave(visitor):
    return visitor.fill("/sign-in/sso", organisation="acme")


def arrive():
    visitor = Visitor()
    visitor.page = visitor.get(way_back(leave(visitor)), follow=True)
    return visitor


def connect(visitor):
    return visitor.get(way_back(visitor.submit(visitor.get("/account"), "/account/sso")), follow=True)


@pytest.fixture
def connected(company, provider, ada):
    company.admin().expect(200, "PUT", "/v1/admin/sso", provider.details)
    assert "is connected" in connect(with_password()).text


def test_people_are_matched_by_subject_and_never_by_address(connected, provider, ada):
    provider.claims = {"sub": "ada-1", "email": "renamed@example.com"}
    assert arrive().page.wsgi_request.user == ada
    provider.claims = {"sub": "someone-else", "email": ada.email, "email_verified": True}
    stranger = arrive()
    assert "No account is connected" in stranger.page.text and not stranger.is_signed_in
    assert User.objects.count() == 1 and tables_holding(CLIENT_SECRET) == set()


def test_the_same_subject_at_another_issuer_is_someone_else(connected, company, provider):
    with provider_server() as other:
        details = dict(other.details)
        del details["client_secret"]
        assert list(company.admin().expect(400, "PUT", "/v1/admin/sso", details)["fields"]) == [
            "client_secret"
        ]
        company.admin().expect(200, "PUT", "/v1/admin/sso", other.details)
        assert not arrive().is_signed_in
        other.discovery, other.claims = {"issuer": provider.issuer}, {"sub": "ada-1", "iss": provider.issuer}
        assert not arrive().is_signed_in
        company.admin().expect(400, "PUT", "/v1/admin/sso", other.details)


@pytest.mark.parametrize("fault", [{"aud": "another-app"}, {"exp": 1}, {"sub": ""}, {"sub": "ada-1\0"}])
def test_a_faulty_id_token_signs_nobody_in(connected, provider, fault):
    provider.claims |= fault
    visitor = arrive()
    assert "didn’t work" in visitor.page.text and not visitor.is_signed_in


def test_the_way_back_only_works_in_the_browser_that_left(connected):
    other = Visitor()
    other.get(way_back(leave(Visitor())))
    assert not other.is_signed_in


def test_a_deactivated_person_is_turned_back(connected, company):
    company.admin().expect(200, "POST", "/v1/admin/deactivations", {"user_id": "ada"})
    assert "has been deactivated" in arrive().page.text


def test_an_identity_belongs_to_one_account(connected, colleague, ada):
    assert "another account" in connect(signed_in(user_link(colleague))).text
    assert Identity.objects.get().user == ada


def test_a_provider_that_is_down_gives_a_message(connected, provider):
    provider.shutdown()
    provider.server_close()
    assert "didn’t work" in leave(Visitor()).text


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_private_address_is_never_asked_unless_the_operator_lists_it(company, provider, settings, scheme):
    settings.SSO_PRIVATE_HOSTS = []
    details = {**provider.details, "issuer": provider.issuer.replace("http", scheme)}
    assert "SSO_PRIVATE_HOSTS" in company.admin().expect(400, "PUT", "/v1/admin/sso", details)["detail"]
    assert provider.requests == 0


@pytest.mark.parametrize(
    ("answers", "reached"),
    [
        (["64:ff9b::127.0.0.1"], []),
        (["93.184.216.34", "127.0.0.1"], []),
        (["93.184.216.34", "93.184.216.34"], [("93.184.216.34", 443)]),
    ],
    ids=["private behind NAT64", "private at the second look-up", "public"],
)
def test_only_an_address_that_passed_is_connected_to(company, monkeypatch, answers, reached):
    tried, answers = [], iter(answers)

    def refuse(address, timeout):
        tried.append(address)
        raise ConnectionRefusedError

    admin, details = company.admin(), {"name": "Id", "client_id": "a", "client_secret": "b"}
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("accounts.signin.outbound.resolve", lambda host, port: [next(answers)])
    monkeypatch.setattr("socket.create_connection", refuse)
    admin.expect(400, "PUT", "/v1/admin/sso", {**details, "issuer": "https://localhost"})
    assert tried == reached


def test_a_change_made_meanwhile_is_not_overwritten(connected, company, provider):
    company.admin().expect(409, "PUT", "/v1/admin/sso", {**provider.details, "version": 0})
    assert (
        company.admin().expect(200, "PUT", "/v1/admin/sso", {**provider.details, "version": 1})["version"]
        == 2
    )
