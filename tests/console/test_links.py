from datetime import timedelta

import httpx
import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.callers import Right
from accounts.credentials import revoke
from accounts.models import Credential, Role, SignInLink, User
from accounts.sessions import caller_for_request
from memory.views import navigation
from tests.console.visitors import Visitor, fields_of, portal_link, signed_in, user_link

either_link = pytest.mark.parametrize("make_link", [portal_link, user_link])


def session_id(visitor):
    return visitor.cookies[settings.SESSION_COOKIE_NAME].value


def is_dead(response):
    return response.status_code == 404 and "This link no longer works" in response.text


def test_a_visitor_with_no_session_is_told_how_to_get_a_link(database):
    page = Visitor().get("/", follow=True)
    assert page.redirect_chain[-1][0] == "/sign-in"
    assert "memsteward sign-in-link" in page.text


def test_a_plain_http_client_gets_in_by_posting_the_form(site, owner):
    owner.remember("I live in Lisbon")
    link = portal_link(owner)
    with httpx.Client(base_url=site, follow_redirects=True, trust_env=False) as client:
        assert "I live in Lisbon" in client.post(link, data=fields_of(client.get(link), link)).text


@either_link
def test_looking_at_a_link_neither_signs_in_nor_uses_it_up(owner, make_link):
    link, scanner = make_link(owner), Visitor()
    assert scanner.get(link).status_code == scanner.head(link).status_code == 200
    assert not scanner.is_signed_in
    assert signed_in(link).is_signed_in


@either_link
def test_a_link_works_once(owner, make_link):
    link, late = make_link(owner), Visitor()
    page = late.get(link)
    signed_in(link)
    assert is_dead(late.submit(page, link))
    assert is_dead(late.get(link))
    assert not late.is_signed_in


def test_expired_and_unknown_links_say_so(owner):
    link = portal_link(owner)
    SignInLink.objects.update(expires_at=timezone.now())
    assert is_dead(Visitor().get(link))
    assert is_dead(Visitor().get("/enter/caf%C3%A9%FF"))


def test_a_post_without_the_form_token_is_refused_and_spares_the_link(owner):
    link = portal_link(owner)
    response = Visitor().post(link)
    assert response.status_code == 403 and "That form has expired" in response.text
    assert signed_in(link).is_signed_in


@either_link
def test_signing_in_again_ends_the_earlier_session(owner, make_link):
    visitor = signed_in(make_link(owner))
    earlier = session_id(visitor)
    visitor.fill(make_link(owner))
    assert session_id(visitor) != earlier
    assert not Session.objects.filter(pk=earlier).exists()


@pytest.mark.parametrize("before", ["owner", "colleague"])
def test_a_portal_session_has_no_user_role_or_tokens(request, monkeypatch, owner, before):
    staff_only = navigation.Entry("Admin", "Staff only", "home", "lock", (Role.ADMIN,))
    monkeypatch.setattr(navigation, "ENTRIES", [staff_only])
    visitor = signed_in(user_link(request.getfixturevalue(before), roles=Role))
    page = visitor.get("/memories")
    assert "Staff only" in page.text
    assert Right.MINT_TOKENS in caller_for_request(page.wsgi_request).rights

    page = visitor.fill(portal_link(owner))
    caller = caller_for_request(page.wsgi_request)
    assert page.wsgi_request.user.is_anonymous and "Staff only" not in page.text
    assert caller.principal_id == owner.id and Right.MINT_TOKENS not in caller.rights


@pytest.mark.parametrize("how", ["revoked", "expired"])
def test_a_portal_session_and_unused_links_end_with_their_key(company, owner, console, how):
    unused = portal_link(owner)
    if how == "revoked":
        revoke(company.service_key.credential, actor=company.operator)
    else:
        Credential.objects.update(expires_at=timezone.now())
    assert not console.is_signed_in
    assert is_dead(Visitor().get(unused))


def test_a_portal_session_ends_after_an_hour_however_busy(console, monkeypatch):
    start = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: start + timedelta(minutes=59))
    assert console.fill("/memories", text="I cycle to work").status_code == 200
    assert console.is_signed_in
    monkeypatch.setattr(timezone, "now", lambda: start + timedelta(minutes=61))
    assert not console.is_signed_in


def test_a_deactivated_user_is_signed_out(owner):
    visitor = signed_in(user_link(owner))
    User.objects.update(is_active=False)
    assert not visitor.is_signed_in


def test_signing_out_takes_a_post(console):
    assert console.get("/sign-out").status_code == 405
    assert "You have signed out" in console.submit(console.get("/memories"), "/sign-out").text
    assert not console.is_signed_in
    assert not Session.objects.exists()
