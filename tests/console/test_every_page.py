"""Sweeps over all the pages that tests/console/pages.py finds, as a user who has every role."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Role
from tests.console.looks import faults_of
from tests.console.pages import AWKWARD, AWKWARD_NAME, add_rows, make_subjects, paths_for
from tests.console.visitors import signed_in, user_link


def test_every_page_is_accessible_in_light_and_dark_and_holds_at_phone_width(visit, owner):
    link, ids = user_link(owner, roles=Role), make_subjects(owner)
    add_rows(owner, ids)
    for text in AWKWARD:
        owner.remember(text, scope=AWKWARD_NAME)
        owner.expect(200, "PATCH", f"/v1/memory/{ids['memories']}", {"text": text})
        owner.propose({"text": f"I have asthma, {text}"[:2000]})
    owner.retrieve("tea", scope=AWKWARD_NAME, conversation_id=AWKWARD_NAME)
    owner.change_settings(paused=True)
    faults = []
    with visit(link) as page:
        for path in paths_for(ids):
            assert page.goto(path).ok, path
            assert page.locator("main img[onerror], main b, main i").count() == 0, path
            faults += [f"{path}: {fault}" for fault in faults_of(page, sidebar=path == "/memories")]
    assert faults == []


def test_the_sweep_notices_a_fault(visit, owner):
    with visit(user_link(owner)) as page:
        page.locator("main").evaluate("""(main) => {
          main.append(document.createElement("button"));
          main.lastChild.style.width = "400px";
          main.querySelector("h1").style.color = "#eee";
          document.documentElement.lang = "";
        }""")
        faults = "\n".join(faults_of(page))
    assert "button-name" in faults and "375 px: sticks out" in faults and "html-has-lang" in faults
    assert "light, 1280 px: color-contrast" in faults and "dark, 375 px: color-contrast" not in faults


def test_no_pages_query_count_grows_with_its_rows(owner):
    console, ids = signed_in(user_link(owner, roles=Role)), make_subjects(owner)

    def count(path):
        with CaptureQueriesContext(connection) as queries:
            assert console.get(path, follow=True).status_code == 200, path
        return len(queries)

    # Twice, since some rows take a repeat to appear, and Django skips a query for no ids.
    add_rows(owner, ids)
    add_rows(owner, ids)
    # django-guardian keeps a content type once it has read it, so only the first visit would pay.
    count("/admin/cases")
    few = {path: count(path) for path in paths_for(ids)}
    # Row-level security lets a query count only one person's memories, so its page size bounds this one.
    del few["/admin/people"]
    for _ in range(2):
        add_rows(owner, ids)
    assert {path: count(path) for path in few} == few
    assert min(few.values()) > 0
