"""Each screen's flow in Chromium. States that the sweep of pages can't reach are checked on the way."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from memory.lifecycle import forget_many
from memory.models import Conflict
from memory.views import selection
from tests.cast import Api, run_jobs
from tests.console.looks import faults_of
from tests.console.pages import make_conflict
from tests.console.visitors import follow, portal_link, press, user_link


def says(page, words):
    expect(page.get_by_role("main")).to_contain_text(words)
    page.wait_for_load_state()


def test_a_newcomer_lands_on_try_it_and_sees_what_is_kept_held_refused_and_given(visit, owner):
    with visit(portal_link(owner)) as page:
        assert page.url.endswith("/try")
        for example, verdict in (
            ("Something lasting", "Kept"),
            ("Something sensitive", "It is about a sensitive subject"),
            ("A secret", "It holds a password"),
        ):
            press(page, example)
            press(page, "Send")
            says(page, "Reading your message")
            run_jobs()
            expect(page.get_by_role("article").first).to_contain_text(verdict)
        expect(page.locator("#waiting")).to_have_text("1 waiting")

        page.get_by_label("Your question").fill("which instrument do I play?")
        press(page, "Ask")
        given = owner.retrieve("which instrument do I play?")
        expect(page.locator("#context")).to_have_text(given["context"])
        says(page, f"{given['tokens']} of 512 tokens")
        assert "cello" in given["context"] and faults_of(page) == []
        page.get_by_label("Budget").fill("3")
        press(page, "Ask")
        expect(page.get_by_role("region", name="Left out")).to_contain_text("No room left in the budget")


def test_searching_filtering_pinning_and_deleting_many(visit, owner, monkeypatch):
    monkeypatch.setattr(forget_many, "LOT", 1)
    monkeypatch.setattr(selection, "SECONDS_A_STEP", 0)
    for text in ("I am vegetarian", "I play the cello", "I cycle to work"):
        owner.remember(text)
    for text in ("The launch is in March", "We write in Rust", "The client is Initech"):
        owner.remember(text, scope="Atlas")
    with visit(portal_link(owner)) as page:
        texts, addresses = page.locator(".row .written"), []
        page.on("request", lambda request: addresses.append(request.url))
        page.get_by_role("searchbox").fill("musical instruments")
        expect(texts.first).to_have_text("I play the cello")
        page.get_by_role("button", name="Pin").first.click()
        expect(page.locator(".row").get_by_role("status")).to_have_text("Saved")
        assert "I play the cello" in owner.recalled("what is the capital of Peru?")
        page.get_by_label("Select", exact=True).first.check()
        press(page, "Delete selected…")
        says(page, "I play the cello")
        assert faults_of(page) == []
        press(page, "Delete 1 memory")
        says(page, "1 memory deleted")

        page.get_by_role("combobox", name="Project").select_option("Atlas")
        expect(texts).to_have_count(3)
        expect(page).to_have_url("/memories?project=Atlas")
        press(page, "Delete all matching…")
        says(page, "Delete 3 memories?")
        owner.remember("The budget is approved", scope="Atlas")
        press(page, "Delete 3 memories")
        says(page, "3 memories deleted")
        assert owner.texts() == ["I am vegetarian", "I cycle to work", "The budget is approved"]
        assert not any("musical" in address for address in addresses)

        follow(page, "Activity")
        follow(page, "Forgotten")
        says(page, "4 selected memories")


def test_a_memorys_page_tells_its_story_and_offers_a_way_back(visit, owner):
    owner.say("I live in Lisbon. Any ideas?", channel="slack", occurred_at="2020-03-03T23:30:00Z")
    owner.retrieve("where do I live?", conversation_id="trip-plans")
    last_day = timezone.now().date() + timedelta(days=9)
    with visit(portal_link(owner), timezone_id="Asia/Tokyo") as page:
        follow(page, "Lisbon")
        expect(page.locator("#evidence")).to_contain_text("slack 4 March 2020, 08:30 · Test app")
        expect(page.locator("#uses")).to_contain_text("trip-plans")
        follow(page, "Edit")
        page.get_by_label("Edit memory").fill("I live in Porto")
        press(page, "Save")
        expect(page.locator("ins")).to_have_text("Porto")
        page.get_by_label("Project").fill("Move")
        page.get_by_label("Use until").fill(str(last_day))
        press(page, "Save details")
        says(page, "Moved to the project “Move”")
        assert owner.items("/v1/memory?scope=Move")[0]["expires_at"].startswith(f"{last_day}T14:59")
        press(page, "Go back to version 1")
        says(page, "Back to version 1")
    (memory,) = owner.items("/v1/memory")
    assert "Lisbon" in memory["text"] and (memory["scope"], memory["expires_at"]) == (None, None)


@pytest.mark.parametrize("scripts", [True, False], ids=["htmx", "no JavaScript"])
def test_the_inbox_is_answered_and_a_choice_undone(visit, owner, scripts):
    make_conflict(owner, "I drive a van", "I have no car")
    make_conflict(owner, "I play chess", "I play go", kind=Conflict.Kind.FORGET)
    owner.propose({"text": "I have diabetes"})
    owner.propose({"text": "I have asthma"})
    with visit(portal_link(owner), java_script_enabled=scripts) as page:
        follow(page, "Inbox 4 waiting")
        page.get_by_role("textbox").first.fill("I have mild asthma")
        for button, left in (("Keep it", 3), ("Discard it", 2), ("Forget this", 1), ("Keep this one", 0)):
            page.get_by_role("button", name=button).first.click()
            expect(page.locator("#waiting")).to_have_text(f"{left} waiting")
            page.wait_for_load_state()
        assert owner.texts() == ["I drive a van", "I have mild asthma", "I play go"]

        follow(page, "Memories")
        page.get_by_label("Status").select_option("Replaced")
        press(page, "Search")
        expect(page.locator(".row .written")).to_have_text(["I have no car"])
        follow(page, "I have no car")
        expect(page.locator("#versions")).to_contain_text("Replaced by I drive a van")
        press(page, "Use it again")
        says(page, "in use again")
        assert "I have no car" in owner.texts()


def test_settings_take_effect(visit, owner, company):
    company.admin().patch("/v1/admin/policy", {"blocked_categories": ["politics"]})
    owner.remember("We write in Rust", scope="Atlas")
    day = timezone.now().date() + timedelta(days=3)
    with visit(user_link(owner)) as page:
        follow(page, "Settings")
        says(page, "Never remembered: Politics")
        expect(page.get_by_label("Politics")).to_be_disabled()
        page.get_by_label("Health").check()
        press(page, "Save categories")
        says(page, "Categories saved")
        page.get_by_role("checkbox", name="Atlas").check()
        press(page, "Save projects")
        says(page, "Sealed projects saved")
        page.get_by_label("Show dates in").select_option("Asia/Tokyo")
        press(page, "Save time zone")
        says(page, "Time zone saved")
        page.get_by_label("Resume by itself on").fill(str(day))
        press(page, "Pause memory")
        expect(page.get_by_text(f"paused until {day.day} {day:%B}")).to_be_visible()
        saved = owner.expect(200, "GET", "/v1/settings")
        assert (saved["blocked_categories"], saved["sealed_scopes"]) == (["health"], ["Atlas"])
        assert saved["paused_until"].startswith(f"{day - timedelta(days=1)}T15:00")

        page.get_by_label("Name").fill("Laptop")
        page.get_by_label("It may").select_option("Only read")
        press(page, "Make a token")
        token = Api(page.locator("#secret").inner_text())
        assert token.texts() == ["We write in Rust"] and faults_of(page) == []
        token.expect(403, "POST", "/v1/memory", {"text": "I like tea"})
        follow(page, "Done")
        follow(page, "Revoke")
        press(page, "Revoke token")
        says(page, "Token revoked")
        token.expect(401, "GET", "/v1/memory")


def test_the_add_form_keeps_its_text_when_the_session_has_ended(visit, owner):
    owner.remember("I like tea")
    with visit(portal_link(owner), expected_errors=("401",)) as page:
        page.get_by_label("Something to remember").fill("I cycle to work")
        page.context.clear_cookies(name="memsteward_session")
        press(page, "Add memory")
        expect(page.locator("#toast")).to_contain_text("You are signed out")
        expect(page.get_by_label("Something to remember")).to_have_value("I cycle to work")
