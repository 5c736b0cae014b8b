from playwright.sync_api import expect

from memsteward.demo.loading import load_demo
from tests.console.looks import faults_of
from tests.console.visitors import demo_link, follow, press


def test_the_demos_admin_quarantines_a_channel_and_purges_it_and_restores_another_incident(database, visit):
    company = load_demo()

    def says(page, words):
        expect(page.locator("main")).to_contain_text(words)

    with visit(demo_link(company, "arun"), expected_errors=("422",)) as page:
        follow(page, "Incidents")
        follow(page, "New incident")
        page.get_by_label("Name").fill("Web form")
        press(page, "Preview")
        says(page, "Give a key, a channel")
        page.get_by_label("Channel").fill("slack")
        press(page, "Preview")
        # A selection that changed after its preview is previewed again.
        page.get_by_label("Channel").fill("web-form")
        press(page, "Quarantine")
        says(page, "This selects 1 memory of 1 person")
        assert faults_of(page) == []
        press(page, "Quarantine")
        says(page, "No assistant receives them")
        follow(page, "Conversations reached")
        expect(page.locator("tbody tr")).to_contain_text(["orders-tomas"])

        with visit(demo_link(company, "tomas")) as own:
            says(own, "Glasgow")
            follow(own, "Inbox")
            says(own, "1 memory was set aside")
            follow(own, "See what was set aside")
            follow(own, "Grimsby")
            says(own, "Your organisation has set this aside")
            assert faults_of(own) == []

            follow(page, "Back to the incident")
            assert "Grimsby" not in page.content()
            follow(page, "Purge…")
            press(page, "Purge them")
            says(page, "They are deleted")

            follow(own, "Inbox")
            says(own, "1 memory was deleted")
            press(own, "Dismiss")
            says(own, "Nothing is waiting")

        follow(page, "Incidents")
        follow(page, "Coupon add-on")
        says(page, "2 memories of 2 people")
        press(page, "Restore")
        says(page, "They are as they were before")
