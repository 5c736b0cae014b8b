import io

import pytest
from django.core.management import call_command
from redis import Redis

from accounts import sessions
from accounts.views import urls
from audit.models import Event
from tenancy import redis
from tests.accounts.people import PASSWORD, path_of, totp, turn_on_second_step, with_password
from tests.cast import tables_holding
from tests.console.pages import PARAMETER, routes
from tests.console.visitors import Visitor, portal_link, signed_in, user_link


def test_a_wrong_password_and_an_unknown_address_get_the_same_answer(ada):
    wrong, unknown = with_password(password="not it"), with_password("nobody@example.com")
    assert wrong.page.context["form"].errors == unknown.page.context["form"].errors != {}
    assert not wrong.is_signed_in
    assert with_password("ADA@example.com").is_signed_in
    actions = (
        Event.objects.filter(action__startswith="user.sign").order_by("id").values_list("action", flat=True)
    )
    assert list(actions) == ["user.sign_in_failed", "user.signed_in"]


def test_attempts_are_counted_in_the_database_whatever_the_address_and_host(ada, monkeypatch, tmp_path):
    monkeypatch.setattr(redis, "client", lambda: Redis(unix_socket_path=str(tmp_path / "gone")))
    monkeypatch.setattr(redis, "breaker", redis.Breaker())
    assert with_password().is_signed_in
    for number in range(5):
        with_password(password="no", REMOTE_ADDR=f"192.0.2.{number}", HTTP_HOST=f"localhost:{8000 + number}")
    locked = with_password()
    assert "Too many failed attempts" in locked.page.text and not locked.is_signed_in
    assert tables_holding("login_failed") == {"accounts_cacheentry"}


def test_a_password_ends_the_portal_session_that_it_was_typed_in(ada, colleague):
    colleague.remember("I live in Lisbon")
    visitor = signed_in(portal_link(colleague))
    visitor.fill("/sign-in", login=ada.email, password=PASSWORD)
    assert "Lisbon" not in visitor.get("/memories").text and "portal" not in visitor.session


def test_signing_in_never_leads_to_another_site(ada):
    visitor = Visitor()
    page = visitor.submit(
        visitor.get("/sign-in"), "/sign-in", login=ada.email, password=PASSWORD, next="https://other.example/"
    )
    assert page.redirect_chain[0][0] == "/"


def test_a_reset_link_works_once_uses_the_configured_address_and_ends_sessions(ada, mailbox, settings):
    earlier, visitor = with_password(), Visitor(HTTP_HOST="localhost:1")
    assert "Check your mail" in visitor.fill("/sign-in/reset", email="nobody@example.com").text
    assert "Check your mail" in visitor.fill("/sign-in/reset", email=ada.email).text
    link = mailbox.link_for(ada.email)
    assert link.startswith(f"{settings.SITE_URL}/sign-in/reset/")
    page = visitor.get(path_of(link), follow=True)
    visitor.submit(
        page, page.request["PATH_INFO"], password1="a new long phrase", password2="a new long phrase"
    )
    assert not earlier.is_signed_in and not visitor.is_signed_in
    assert with_password(password="a new long phrase").is_signed_in
    assert "no longer works" in Visitor().get(path_of(link), follow=True).text


def test_an_earlier_address_stops_working(ada, mailbox):
    Visitor().fill("/sign-in/reset", email=ada.email)
    link = mailbox.link_for(ada.email)
    with_password().fill("/account", email="New@example.com")
    assert not with_password().is_signed_in and with_password("new@example.com").is_signed_in
    assert "no longer works" in Visitor().get(path_of(link), follow=True).text


def test_an_address_in_use_is_refused_on_the_form(ada, colleague):
    page = signed_in(user_link(colleague)).fill("/account", name="Bo", email=ada.email)
    assert page.status_code == 422 and "be used" in page.text


def test_a_link_asks_for_the_second_step_and_no_code_works_twice(ada, owner):
    key, recovery = turn_on_second_step(with_password())
    assert tables_holding(key) == tables_holding(recovery[0]) == set()
    for code in (totp(key, 1), recovery[0]):
        for works in (True, False):
            visitor = Visitor()
            page = visitor.fill(user_link(owner))
            assert not visitor.is_signed_in
            visitor.submit(page, "/sign-in/code", code=code)
            assert visitor.is_signed_in == works


def test_guessing_codes_is_throttled(ada):
    key, _ = turn_on_second_step(with_password())
    visitor = with_password()
    for _ in range(5):
        visitor.fill("/sign-in/code", code="wrong")
    assert "Too many" in visitor.fill("/sign-in/code", code=totp(key, 1)).text
    token = visitor.cookies["csrftoken"].value
    assert visitor.post("/sign-in/code", {"csrfmiddlewaretoken": token}).status_code == 302


def test_a_browser_left_open_must_confirm_before_it_changes_a_way_in(ada, monkeypatch):
    visitor = with_password()
    monkeypatch.setattr(sessions, "FRESH_SECONDS", 0)
    assert visitor.get("/account/two-step/on").url.startswith("/account/confirm")
    page = visitor.fill("/account", email="new@example.com")
    assert visitor.submit(page, "/account/confirm", password="wrong").context["form"].errors
    assert with_password().is_signed_in
    visitor.submit(page, "/account/confirm", password=PASSWORD)
    assert with_password("new@example.com").is_signed_in


def test_the_operator_lets_a_locked_out_person_back_in(ada):
    turn_on_second_step(earlier := with_password())
    printed = io.StringIO()
    call_command("sign_in_link", org="acme", user="ada", reset=True, stdout=printed)
    assert signed_in(path_of(printed.getvalue().strip())).is_signed_in
    assert not earlier.is_signed_in and not with_password().is_signed_in


@pytest.mark.parametrize("route", sorted({route for route, _ in routes(urls.urlpatterns)}))
def test_no_way_in_breaks_on_nonsense_or_takes_a_post_without_the_token(owner, client, route):
    path = PARAMETER.sub("x", route)
    for visitor in (client, signed_in(portal_link(owner))):
        answer = visitor.get(path)
        assert answer.status_code < 500
        if route.startswith("/account/"):
            assert answer.url.startswith("/sign-in")
    assert client.post(path).status_code < 500
    assert Visitor().post(path).status_code == 403
