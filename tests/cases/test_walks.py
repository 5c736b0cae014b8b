"""A case manager and an admin in a browser. The walks touch different people, so they share one demo."""

import json
import re
import zipfile

import pytest
from playwright.sync_api import expect

from memory.lifecycle.forget import forget
from memsteward.demo.company import CHAT
from memsteward.demo.loading import load_demo
from tests.cast import empty_stores, run_jobs
from tests.console.looks import faults_of
from tests.console.visitors import demo_link, follow, press
from tests.incidents.conftest import unhurried  # noqa: F401


@pytest.fixture(scope="module")
def demo(migrated):
    empty_stores()
    return load_demo()


def test_the_demos_manager_opens_a_case_reviews_exports_and_releases_it(demo, visit):
    with visit(demo_link(demo, "edith")) as page:
        assert page.url.endswith("/admin/cases")
        page.get_by_label("Name").fill("Fennhollow")
        page.get_by_label("Custodians").fill("ravi\nelin")
        press(page, "Open case")
        expect(page.get_by_text("On hold")).to_be_visible()
        forget(demo.through(CHAT, "ravi"), demo.memory("ravi", "purchasing").id)
        run_jobs()

        follow(page, "Review memories")
        page.get_by_label("Words").fill("PURCHASING")
        press(page, "Search")
        expect(page.locator(".row")).to_contain_text(re.compile("Said:.*purchasing.*Preserved", re.DOTALL))
        press(page, "Export this search")
        expect(page.get_by_text("Being made")).to_be_visible()
        run_jobs()
        expect(page.get_by_text("1 record ·")).to_be_visible(timeout=15_000)
        assert faults_of(page) == []
        with page.expect_download() as download:
            press(page, "Download")
        with zipfile.ZipFile(download.value.path()) as archive:
            assert json.loads(archive.read("manifest.json"))["counts"]["by_state"] == {"preserved": 1}

        follow(page, "Hold and people")
        press(page, "Release the hold")
        expect(page.locator("main")).to_contain_text("is destroyed on")


def test_the_demos_admin_quarantines_a_channel_and_purges_it_and_restores_another_incident(demo, visit):
    def says(page, words):
        expect(page.locator("main")).to_contain_text(words)

    with visit(demo_link(demo, "arun"), expected_errors=("422",)) as page:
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

        with visit(demo_link(demo, "tomas")) as own:
            says(own, "Glasgow")
            follow(own, "Inbox")
            says(own, "1 memory was set aside")
            follow(own, "See what was set aside")
            follow(own, "Grimsby")
            says(own, "Your organisation has set this aside")
            assert faults_of(own) == []

            follow(page, "Back to Incident")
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
