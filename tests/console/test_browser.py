import pytest
from playwright.sync_api import expect

from tests.console.pages import AWKWARD
from tests.console.visitors import portal_link, press, user_link


def open_row(page, text, action):
    page.get_by_role("listitem").filter(has_text=text).get_by_role("link", name=action, exact=True).click()


@pytest.mark.parametrize("scripts", [True, False], ids=["htmx", "no JavaScript"])
def test_a_person_signs_in_and_adds_edits_pauses_and_deletes(visit, owner, scripts):
    owner.say("I live in Lisbon.")
    with visit(user_link(owner), java_script_enabled=scripts) as page:
        page.get_by_label("Something to remember").fill("I cycle to work")
        press(page, "Add memory")
        expect(page.get_by_role("heading", name="2 memories")).to_be_visible()
        page.wait_for_load_state()

        open_row(page, "Lisbon", "Edit")
        page.get_by_label("Edit memory").fill("I live in Porto")
        assert page.url.endswith("/memories" if scripts else "/edit")
        press(page, "Save")
        expect(page.get_by_role("listitem").filter(has_text="Porto")).to_contain_text("Updated")
        assert "I live in Porto" in owner.recalled("where do I live?")

        press(page, "Pause memory")
        expect(page.get_by_text("Memory is paused.")).to_be_visible()
        assert owner.recalled("where do I live?") == []
        page.wait_for_load_state()

        open_row(page, "Porto", "Delete")
        press(page, "Delete memory")
        expect(page.get_by_role("heading", name="1 memory")).to_be_visible()
        assert owner.texts() == ["I cycle to work"]
        if scripts:
            stored = page.evaluate("JSON.stringify([localStorage, sessionStorage])")
            assert "Porto" not in stored and "cycle" not in stored

        press(page, "Resume")
        expect(page.get_by_role("button", name="Pause memory")).to_be_visible()
        press(page, "Sign out")
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_an_edit_that_fails_in_place_keeps_what_was_typed(visit, owner):
    memory = owner.remember("I live in Lisbon")
    with visit(portal_link(owner), expected_errors=("409", "404")) as page:
        field = page.get_by_label("Edit memory")
        open_row(page, "Lisbon", "Edit")
        expect(field).to_be_focused()
        field.press("Escape")
        expect(field).to_have_count(0)

        open_row(page, "Lisbon", "Edit")
        field.fill("I live in Porto")
        owner.patch(f"/v1/memory/{memory['id']}", {"text": "I live in Faro"})
        field.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("I live in Faro")
        expect(field).to_have_value("I live in Porto")

        owner.forget(memory)
        press(page, "Save")
        expect(page.locator("#toast")).to_contain_text("may have been deleted")
        expect(field).to_have_value("I live in Porto")


def test_awkward_text_shows_as_text_at_phone_width(visit, owner):
    for text in AWKWARD:
        owner.remember(text, scope="<i>" + "p" * 190)
    with visit(portal_link(owner), viewport={"width": 375, "height": 700}) as page:
        texts = page.locator(".row .written")
        assert texts.all_text_contents() == AWKWARD[::-1]
        assert texts.nth(1).evaluate("(text) => getComputedStyle(text).direction") == "rtl"
        open_row(page, "bold", "Edit")
        expect(page.get_by_label("Edit memory")).to_have_value(AWKWARD[0])
        open_row(page, "www", "Delete")
        expect(page.get_by_role("blockquote")).to_have_text(AWKWARD[2])
        # Cards clip their content, so the page's own width would not show an overflow.
        edges = page.locator("main *").evaluate_all(
            "(all) => all.map((e) => e.getBoundingClientRect().right)"
        )
        assert max(edges) <= 375

        expect(page.get_by_role("navigation", name="Main")).to_be_hidden()
        press(page, "Menu")
        expect(page.get_by_role("navigation", name="Main")).to_be_visible()
