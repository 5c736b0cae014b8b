from django.db import transaction
from playwright.sync_api import expect

from accounts.links import create_user_link, url_of
from accounts.roles import set_roles
from audit.models import Event
from memsteward.demo.loading import load_demo
from policies.cases.manage import grant
from policies.models import Case
from tests.auditing.conftest import tamper
from tests.cast import run_jobs
from tests.console.looks import faults_of
from tests.console.visitors import press


def test_the_demos_auditor_searches_follows_exports_and_verifies(database, visit, tmp_path):
    company = load_demo()
    oskar = company.user("oskar")

    def follow(name):
        page.get_by_role("link", name=name, exact=True).first.click()
        page.wait_for_load_state()

    def says(words):
        expect(page.locator("main")).to_contain_text(words)

    def search(person, action):
        follow("Audit log")
        page.get_by_label("Person").fill(person)
        page.get_by_label("Action").select_option(action)
        press(page, "Search")
        page.wait_for_url("**person=per_*")

    def download(button):
        with page.expect_download() as arriving:
            press(page, button)
        return arriving.value.path()

    def verify():
        press(page, "Verify the log")
        expect(page.get_by_role("progressbar")).to_be_visible()
        run_jobs()

    with visit(
        url_of(create_user_link(oskar, actor=company.operator).id, ""), expected_errors=("403",)
    ) as page:
        page.goto("/admin/cases")
        page.goto("/admin/audit")
        follow("Denied attempts")
        expect(page.locator("tbody tr").first).to_contain_text("Oskar Nakamura")

        search("maya", "memory.recalled")
        assert download("Export CSV").read_text().count('"maya"') == page.locator("tbody tr").count()
        follow("Trace")
        says("Text withheld")
        listed = page.get_by_role("link", name="mem_").all_inner_texts()
        assert len(set(listed)) == len(listed) > 1
        page.get_by_role("link", name="mem_").first.click()
        says("Checked by the write gate")
        says("Given to an assistant")

        search("ines", "memory.forgotten")
        follow("Trail")
        says("Text withheld")
        expect(page.locator("main")).not_to_contain_text("tea buyer")
        set_roles(oskar, ["auditor", "ediscovery"], actor=company.operator)
        with transaction.atomic():
            grant(
                Case.objects.get(custodians__contains=[company.id_of("ines")]),
                "oskar",
                actor=company.operator,
            )
        page.reload()
        page.get_by_role("link", name="Read under").click()
        says("tea buyer")
        assert faults_of(page) == []

        follow("Audit log")
        follow("Integrity")
        page.get_by_label("A checkpoint").set_input_files(download("Download a checkpoint"))
        verify()
        says("Passed")
        says("The exported checkpoint")

        altered = Event.objects.filter(action="case.read").get().id
        tamper("UPDATE audit_event SET actor_id = NULL WHERE id = %s", altered)
        follow("Back to Integrity")
        verify()
        says(f"Event {altered} was altered")
        assert faults_of(page) == []
        follow("See the log there")
        expect(page.locator("tbody tr").first).to_contain_text(f"Event {altered}")
