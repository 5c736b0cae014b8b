"""What holds on every page. Routes come from the URL conf, so a new one is covered as it is added."""

import uuid

import pytest
from django.db import OperationalError, connection

from accounts.views import urls as entrance
from memory.views import memories
from memory.views.base import ConsoleView
from memory.views.oauth import urls as oauth
from tests.console.pages import MAKERS, PARAMETER, routes, subject_of
from tests.console.visitors import HTMX, Visitor, fields_of, portal_link, signed_in, user_link
from tests.personas.things import first_file

# The ways in have guards of their own, tested in tests/accounts and tests/connect.
NOT_SIGNED_IN = {
    "/",
    "/healthz",
    "/metrics",
    "/readyz",
    "/openapi.json",
    "/reference",
    "/reference/<slug>",
    *(route for route, _ in routes([*entrance.urlpatterns, *oauth.urlpatterns])),
}


ROUTES = {
    route: view
    for route, view in routes()
    # A receipt is read by its secret link, once the person and their session are gone.
    if route not in NOT_SIGNED_IN and not route.startswith(("/v1/", "/mem0/", "/receipts/"))
}
REQUESTS = [
    (method, route) for route in ROUTES for method in ("get", "post") if hasattr(ROUTES[route], method)
]


def send(visitor, method, path):
    typed = {"text": "I live in Porto", "version": 1, "number": 1, "type": "fact", "access": "read"}
    typed |= {"name": "New", "path": "new.md", "files": "/", "user_id": "ada", "confirmation": "erase"}
    if method == "get":
        return visitor.get(path)
    return visitor.post(path, {**fields_of(visitor.get("/memories"), "/memories"), **typed})


def test_every_page_is_a_console_view():
    assert [route for route, view in ROUTES.items() if not (view and issubclass(view, ConsoleView))] == []


def test_every_page_needs_a_session(database, client):
    for method, route in REQUESTS:
        request, path = getattr(client, method), PARAMETER.sub("x", route)
        assert request(path).url == "/sign-in", route
        assert request(path, headers=HTMX).status_code == 401, route


def test_every_post_needs_the_form_token(console):
    for method, route in REQUESTS:
        if method == "post":
            assert console.post(PARAMETER.sub("x", route)).status_code == 403, route


@pytest.mark.parametrize(
    ("method", "route"),
    [pair for pair in REQUESTS if PARAMETER.search(pair[1]) and not pair[1].startswith("/admin/")],
)
def test_someone_elses_id_is_answered_like_a_missing_one(owner, colleague, outsider, method, route):
    # An account, since an app's link can't make tokens.
    console, mine = signed_in(user_link(owner)), MAKERS[subject_of(route)](owner)
    if "<file>" in route:
        route = route.replace("<file>", first_file(owner, mine))
    for wrong in ("nonsense", f"{mine.partition('_')[0]}_{uuid.uuid4().hex}"):
        missing = send(console, method, PARAMETER.sub(wrong, route))
        assert missing.status_code == 404
    path = PARAMETER.sub(mine, route)
    for other in (colleague, outsider):
        response = send(signed_in(portal_link(other)), method, path)
        assert (response.status_code, response.text) == (404, missing.text)
    assert send(console, method, path).status_code in (200, 302)


def test_pages_carry_a_strict_policy_and_are_never_cached(console):
    for page in (console.get("/memories"), console.get("/nowhere"), Visitor().get("/sign-in")):
        policy = page["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert page["Cache-Control"] == "no-store"


def test_the_console_shares_the_persons_request_rate(console, owner, colleague, settings):
    settings.REQUESTS_PER_MINUTE = 6
    for _ in range(6):
        owner.get("/v1/memory")
    page = console.get("/memories")
    assert page.status_code == 429 and int(page["Retry-After"]) > 0 and "Too many requests" in page.text
    assert signed_in(portal_link(colleague)).is_signed_in


def test_a_database_outage_gives_a_503_page(console):
    def down(*arguments):
        raise OperationalError

    with connection.execute_wrapper(down):
        for path in ("/memories", "/sign-in", "/enter/anything"):
            page = console.get(path)
            assert page.status_code == 503 and "Temporarily unavailable" in page.text


def test_a_fault_gives_a_page_that_tells_nothing_of_it(console, monkeypatch):
    def broken(*arguments, **options):
        raise RuntimeError("Lisbon")

    monkeypatch.setattr(memories, "page_of", broken)
    console.raise_request_exception = False
    page = console.get("/memories")
    assert page.status_code == 500 and "Something went wrong" in page.text and "Lisbon" not in page.text
