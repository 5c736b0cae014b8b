import json
import zipfile

from playwright.sync_api import expect

from memory.lifecycle.forget import forget
from memsteward.demo.company import CHAT
from memsteward.demo.loading import load_demo
from tests.cast import run_jobs
from tests.console.looks import faults_of
from tests.console.visitors import demo_link, follow, press


def test_the_demos_manager_opens_a_case_reviews_exports_and_releases_it(database, visit):
    company = load_demo()
    with visit(demo_link(company, "edith")) as page:
        follow(page, "Cases")
        page.get_by_label("Name").fill("Fennhollow")
        page.get_by_label("Custodians").fill("ravi\nelin")
        press(page, "Open case")
        expect(page.get_by_text("On hold")).to_be_visible()
        forget(company.through(CHAT, "ravi"), company.memory("ravi", "every Fennhollow invoice").id)
        run_jobs()

        follow(page, "Review memories")
        page.get_by_label("Words").fill("fennhollow")
        press(page, "Search")
        expect(page.locator(".row")).to_contain_text(["Preserved", "Said:"])
        press(page, "Export this search")
        expect(page.get_by_text("Being made")).to_be_visible()
        run_jobs()
        expect(page.get_by_text("2 records")).to_be_visible(timeout=15_000)
        assert faults_of(page) == []
        with page.expect_download() as download:
            press(page, "Download")
        with zipfile.ZipFile(download.value.path()) as archive:
            assert json.loads(archive.read("manifest.json"))["counts"]["by_state"] == {
                "active": 1,
                "preserved": 1,
            }

        follow(page, "Back to the case")
        press(page, "Release the hold")
        expect(page.locator("main")).to_contain_text("is destroyed on")
