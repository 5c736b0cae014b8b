"""Every staff page and admin route, against every role, a superuser, a portal session and an outsider."""

import pytest
from django.test import Client

from accounts.models import Role, User
from accounts.organisations import create_user
from tests.accounts.matrix import MAKERS, ROUTES
from tests.console.pages import PARAMETER, routes, subject_of
from tests.console.visitors import portal_link

METHODS = ("get", "post", "put", "patch", "delete")
FOUND = {route: view for route, view in routes() if route.startswith(("/admin/", "/v1/admin/"))}


def test_every_route_and_method_is_listed():
    """Add a line to tests/accounts/matrix.py."""
    served = {(route, method) for route in FOUND for method in METHODS if hasattr(FOUND[route], method)}
    listed = {(route, method) for route in ROUTES for method in METHODS if getattr(ROUTES[route], method)}
    assert served == listed and set(FOUND) == set(ROUTES)


def session(company, name, roles=(), *, superuser=False):
    user = create_user(company.person(name).caller, roles=roles)
    User.objects.filter(id=user.id).update(is_superuser=superuser)
    client = Client()
    client.force_login(user)
    return client


def portal_session(company):
    """For someone whose account has every role."""
    session(company, "chief", Role)
    client = Client()
    client.post(portal_link(company.person("chief")))
    return client


def browsers(owner, outsider):
    """Who must be refused everywhere, with the status; who has each role; and the other organisation."""
    company = owner.company
    refused = {
        "nobody": (Client(), 302),
        "an admin key": (company.admin().client, 302),
        "no role": (session(company, "plain"), 403),
        "a superuser": (session(company, "root", superuser=True), 403),
        "a portal session": (portal_session(company), 403),
    }
    staff = {role: session(company, role, [role]) for role in Role.values}
    return refused, staff, session(outsider.company, "chief", Role)


def keys(owner, outsider):
    company = owner.company
    refused = {
        "nobody": (Client(), 401),
        "a superuser": (session(company, "root", Role, superuser=True), 401),
        "a portal session": (portal_session(company), 401),
        "a service key": (owner.client, 403),
        "a personal token": (owner.token().client, 403),
        "an agent token": (owner.token(agent=True).client, 403),
    }
    return (
        refused,
        {role: company.admin([role]).client for role in Role.values},
        outsider.company.admin().client,
    )


def send(client, method, route, made):
    path = PARAMETER.sub("someone", PARAMETER.sub(made, route, count=1))
    body = ROUTES[route].body or {}
    if route.startswith("/v1/") and method != "get":
        return getattr(client, method)(path, body, content_type="application/json")
    return client.get(path) if method == "get" else getattr(client, method)(path, body)


@pytest.mark.parametrize(("prefix", "cast"), [("/admin/", browsers), ("/v1/admin/", keys)])
def test_only_the_listed_roles_get_through_and_none_sees_a_memory(owner, outsider, prefix, cast):
    owner.remember("I keep a quokka")
    refused, staff, other = cast(owner, outsider)
    faults = []
    for route in (route for route in ROUTES if route.startswith(prefix)):
        for method in (method for method in METHODS if getattr(ROUTES[route], method)):
            allowed = getattr(ROUTES[route], method)
            made = MAKERS[subject_of(route.removeprefix("/v1"))](owner) if "<" in route else ""
            through = {*range(200, 303), 400, 409, 422}
            tries = [
                *((who, client, {status}) for who, (client, status) in refused.items()),
                *((role, client, {403}) for role, client in staff.items() if role not in allowed),
                ("another organisation", other, {404} if made else through),
                *((role, client, through) for role, client in staff.items() if role in allowed),
            ]
            for who, client, statuses in tries:
                answer = send(client, method, route, made)
                to_sign_in = answer.get("Location", "").startswith("/sign-in")
                if answer.status_code not in statuses or to_sign_in != (statuses == {302}):
                    faults.append(f"{method} {route}: {answer.status_code} for {who}")
                if b"quokka" in answer.getvalue():
                    faults.append(f"{method} {route}: shows a memory to {who}")
    assert faults == []


def test_no_list_shows_another_organisations_rows(owner, outsider):
    # Before the rows, since a case is listed only for its members.
    staff = {
        company: {"/v1/": company.admin().client, "/adm": session(company, "chief", Role)}
        for company in (owner.company, outsider.company)
    }
    # An export is listed only under its case.
    listed = [subject for subject in MAKERS if subject.startswith("admin/") and subject != "admin/exports"]
    made = [MAKERS[subject](owner) for subject in listed]

    def seen_by(company):
        clients = staff[company]
        lists = (route for route in ROUTES if ROUTES[route].get and "<" not in route)
        text = b"".join(clients[route[:4]].get(route).getvalue() for route in lists)
        return [one for one in made if one.encode() in text]

    assert seen_by(owner.company) == made
    assert seen_by(outsider.company) == []
