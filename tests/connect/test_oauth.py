import base64
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from urllib.parse import urlencode

import httpx2
import pytest
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application, Grant, RefreshToken

from accounts.models import Connection, Credential
from accounts.people import let_back_in, shut_out
from accounts.upkeep import remove_lapsed_rows
from audit.models import Event
from tests.cast import Api, run_jobs, tables_holding
from tests.connect.clients import AUTHORIZE, CALLBACK, App, post
from tests.console.forms import fields_of
from tests.console.visitors import Visitor, portal_link, signed_in, user_link

ALL, READING = {"remember", "recall", "list_memories", "forget"}, {"recall", "list_memories"}


@pytest.fixture
def person(owner):
    return signed_in(user_link(owner))


@pytest.fixture
def app(site, database):
    return App(site)


def page_of_app():
    return f"/apps/{Connection.objects.get(credential__revoked_at=None).credential.public_id}"


def test_a_consent_gives_hashed_tokens_that_work_only_at_this_servers_mcp(app, person, site, settings):
    answer = app.answer(person)
    assert (answer["state"], answer["iss"]) == ("a b&c", site)
    tokens = app.exchange(answer["code"]).json()
    assert app.tools(tokens) == ALL
    assert tables_holding(tokens["access_token"]) == tables_holding(tokens["refresh_token"]) == set()
    assert Api(tokens["access_token"]).get("/v1/memory").status_code == 401
    assert post(site, tokens["refresh_token"]).status_code == 401
    settings.PUBLIC_URL = "https://moved.example"
    assert app.tools(tokens) is None


def test_a_code_needs_its_verifier_address_resource_and_app_and_works_once(app, person, site):
    code, other = app.answer(person)["code"], App(site)
    for wrong in ({"code_verifier": "x" * 43}, {"redirect_uri": f"{CALLBACK}2"}, {"resource": CALLBACK}):
        assert app.exchange(code, **wrong).status_code == 400
    assert other.exchange(code, code_verifier=app.verifier).status_code == 400
    assert [app.exchange(code).status_code for _ in range(2)] == [200, 400]


@pytest.mark.parametrize("method", ["client_secret_post", "client_secret_basic"])
def test_an_app_with_a_secret_must_show_it(site, person, method):
    app = App(site, token_endpoint_auth_method=method)
    code, secret = app.answer(person)["code"], app.registered.pop("client_secret")
    assert tables_holding(secret) == set()
    assert app.exchange(code).status_code == app.exchange(code, client_secret="wrong").status_code == 401
    if method == "client_secret_post":
        app.registered["client_secret"] = secret
    else:
        pair = base64.b64encode(f"{app.registered['client_id']}:{secret}".encode()).decode()
        app.http.defaults["HTTP_AUTHORIZATION"] = f"Basic {pair}"
    assert app.tools(app.exchange(code).json()) == ALL


def test_a_faulty_request_gives_no_code_and_redirects_nowhere(app, person):
    for changes, reported in [
        ({"client_id": "https://app.example/client.json"}, None),
        ({"redirect_uri": "https://app.example/callback/../other"}, None),
        ({"code_challenge": None}, "invalid_request"),
        ({"code_challenge_method": "plain"}, "invalid_request"),
        ({"response_type": "token"}, "unsupported_response_type"),
        ({"resource": "https://other.example/mcp"}, "invalid_target"),
    ]:
        form = fields_of(person.get(app.ask(), headers=app.host), AUTHORIZE) | {"allow": "yes"}
        for method, data in ((person.get, None), (person.post, form)):
            response = method(app.ask(**changes), data, headers=app.host)
            assert response.status_code == 400
            assert (
                f"{CALLBACK}?error={reported}" in response.text if reported else CALLBACK not in response.text
            )
    assert person.post(app.ask(), {"allow": "yes", "access": "write"}, headers=app.host).status_code == 403
    assert app.answer(person, allow=None)["error"] == "access_denied"
    assert not Grant.objects.exists() and not Connection.objects.exists()


def test_a_portal_session_cant_consent_and_any_sign_in_leads_back_to_the_request(app, owner):
    link, visitor = user_link(owner), signed_in(portal_link(owner))
    token = fields_of(visitor.get("/settings"), "/settings/time-zone")["csrfmiddlewaretoken"]
    form = {"csrfmiddlewaretoken": token, "allow": "yes", "access": "write"}
    url = app.ask(resource=None)
    assert visitor.post(url, form).url == "/sign-in" and not Connection.objects.exists()
    assert "use your memory?" in visitor.fill(link).text
    assert visitor.cookies["memsteward_consent"].value == ""


def test_a_refresh_token_rotates_and_its_reuse_ends_the_connection(app, person):
    first = app.connect(person)
    AccessToken.objects.update(expires=timezone.now())
    assert app.tools(first) is None
    second = app.refresh(first).json()
    assert app.tools(second) == ALL
    assert app.refresh(first).json()["error"] == "invalid_grant"
    assert app.tools(second) is None and app.refresh(second).status_code == 400
    assert Event.objects.get(action="credential.revoked").reason == "token_reused"
    assert "spent token was used again" in person.get("/activity").text


def test_of_parallel_refreshes_one_succeeds(app, person, site):
    form = {"grant_type": "refresh_token", "client_id": app.registered["client_id"]}
    form["refresh_token"] = app.connect(person)["refresh_token"]
    with httpx2.Client(trust_env=False, timeout=60) as http, ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda _: http.post(f"{site}/oauth/token", data=form).status_code, range(4))
        assert sorted(answers) == [200, 400, 400, 400]


def test_an_app_that_signs_out_on_its_last_device_is_disconnected(app, person, site):
    laptop, phone = app.connect(person), app.connect(person)
    App(site).send("/oauth/revoke", token=phone["refresh_token"])
    assert app.send("/oauth/revoke", token=laptop["access_token"]).status_code == 200
    assert (app.tools(laptop), app.tools(phone)) == (None, ALL)
    app.send("/oauth/revoke", token=phone["refresh_token"])
    assert app.tools(phone) is None and "No app is connected" in person.get("/apps").text


def test_the_person_limits_an_app_and_a_portal_session_can_only_narrow(app, person, owner, site):
    tokens, portal = app.connect(person), signed_in(portal_link(owner))
    owner.remember("I own a boat", scope="home")
    owner.remember("I use Rust", scope="work")
    portal.fill(page_of_app(), access="read", project="work")
    listed = post(site, tokens["access_token"], "tools/call", {"name": "list_memories"}).text
    assert app.tools(tokens) == READING and "Rust" in listed and "boat" not in listed
    for wider in ({"access": "write"}, {"project": ""}, {"project": "home"}):
        assert portal.fill(page_of_app(), **wider).status_code == 403
    person.fill(page_of_app(), access="write")
    assert app.tools(tokens) == ALL
    assert Event.objects.filter(action="credential.limited").count() == 2


def test_an_app_gets_no_more_than_it_asked_for_or_was_allowed(site, person):
    modest, limited = App(site), App(site)
    reader = modest.connect(person, modest.ask(scope="openid memory:read"))
    assert reader["scope"] == "memory:read" and modest.tools(reader) == READING
    assert person.fill(page_of_app(), access="write").status_code == 422
    assert modest.tools(modest.connect(person, access="write")) == ALL and modest.tools(reader) == READING
    assert limited.tools(limited.connect(person, access="read")) == READING


def test_nobody_else_sees_or_changes_a_connection(app, person, colleague):
    app.connect(person)
    other = signed_in(user_link(colleague))
    assert "Notes" in person.get("/apps").text and "Notes" not in other.get("/apps").text
    assert other.get(page_of_app()).status_code == other.get(f"{page_of_app()}/revoke").status_code == 404


@pytest.mark.parametrize("way", ["revoked", "deactivated", "erased"])
def test_tokens_and_codes_end_with_the_credential_and_no_new_consent_revives_them(app, person, owner, way):
    tokens, code = app.connect(person), app.answer(person)["code"]
    if way == "revoked":
        person.fill(f"{page_of_app()}/revoke")
    elif way == "deactivated":
        shut_out(owner.id, actor=owner.caller.actor)
        let_back_in(owner.id, actor=owner.caller.actor)
    else:
        owner.expect(202, "POST", "/v1/erasures")
        assert not any(model.objects.exists() for model in (Connection, AccessToken, RefreshToken, Grant))
        run_jobs()
    for _ in range(2):
        assert app.tools(tokens) is None
        assert app.refresh(tokens).status_code == app.exchange(code).status_code == 400
        assert app.tools(app.connect(signed_in(user_link(owner)))) == ALL


def test_a_connection_lapses_unless_it_is_used_and_unused_apps_are_removed(app, person, site):
    def days_left():
        return round((Credential.objects.get(kind="agent_token").expires_at - timezone.now()) / timedelta(1))

    code = app.answer(person)["code"]
    assert days_left() == 0
    app.exchange(code)
    assert days_left() == 90
    App(site, client_name="Never used")
    Application.objects.update(created=timezone.now() - timedelta(days=8))
    remove_lapsed_rows()
    assert list(Application.objects.values_list("name", flat=True)) == ["Notes"]


def test_registration_takes_only_safe_addresses_and_sound_metadata(database, client, settings):
    def register(uri=CALLBACK, **metadata):
        body = {"redirect_uris": [uri], **metadata}
        return client.post("/oauth/register", body, content_type="application/json").json()

    for uri in ("http://localhost:7/cb", "http://[::1]/cb", "cursor://anysphere.cursor-mcp/oauth/callback"):
        assert register(uri)["redirect_uris"] == [uri]
    for uri in (
        *("http://app.example/cb", "javascript:alert(1)", "https://app.example/#x", "https://a@b.example/"),
        *("https://a.example\\@b.example", "https://a.example https://b.example", "https://[", "https:", 5),
    ):
        assert register(uri)["error"] == "invalid_redirect_uri", uri
    for metadata in ({"grant_types": ["password"]}, {"client_name": 5}, {"token_endpoint_auth_method": [1]}):
        assert register(**metadata)["error"] == "invalid_client_metadata"
    assert register(client_name="A\u202e \n app")["client_name"] == "A app"
    settings.OAUTH_REDIRECT_HOSTS = [".trusted.example"]
    assert "error" in register() and "client_id" in register("https://chat.trusted.example/cb")
    settings.ACCOUNT_RATE_LIMITS = {"register_app": "1/m/ip"}
    assert "rate_limited" in [register()["error"] for _ in range(2)]


def test_a_malformed_exchange_gets_an_oauth_error(app, person):
    code = app.answer(person)["code"]
    for changes in (
        {"grant_type": "client_credentials"},
        {"grant_type": "urn:ietf:params:oauth:grant-type:device_code"},
        {"grant_type": "refresh_token"},
        {"client_id": "a\0"},
        {"resource": "https://["},
        {"code_verifier": "é", "client": "x", "user": "x"},
    ):
        response = app.exchange(code, **changes)
        assert response.status_code in (400, 401) and response.json()["error"], changes
    assert app.exchange("a\0").status_code == app.send("/oauth/revoke").status_code == 400
    assert Visitor().post(f"/oauth/token?{urlencode({'code': code})}", {}).status_code == 400
    assert app.exchange(code).status_code == 200
