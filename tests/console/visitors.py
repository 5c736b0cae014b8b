"""Links into the console, and a client that uses pages as a browser with no JavaScript would."""

from django.test import Client

from accounts.links import create_user_link, url_of
from accounts.models import User
from accounts.organisations import create_user
from tests.console.forms import fields_of

HTMX = {"HX-Request": "true"}


def portal_link(person):
    return "/enter/" + person.expect(201, "POST", "/v1/portal-links")["url"].rpartition("/enter/")[2]


def user_link(person, **account):
    user = User.objects.filter(principal_id=person.id).first() or create_user(person.caller, **account)
    return url_of(create_user_link(user, actor=person.caller.actor).id, "")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


class Visitor(Client):
    def __init__(self, **options):
        super().__init__(enforce_csrf_checks=True, **options)

    def submit(self, page, action, headers=None, **typed):
        return self.post(action, {**fields_of(page, action), **typed}, headers=headers, follow=True)

    def fill(self, path, **typed):
        """Open a page and send the form that posts back to it."""
        return self.submit(self.get(path), path, **typed)

    @property
    def is_signed_in(self):
        return self.get("/memories").status_code == 200


def signed_in(link):
    visitor = Visitor()
    assert visitor.fill(link).redirect_chain[-1][0] in (
        "/memories",
        "/try",
        "/admin/overview",
        "/admin/review",
        "/admin/cases",
    )
    return visitor


def demo_link(company, person):
    return url_of(create_user_link(company.user(person), actor=company.operator).id, "")


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()
