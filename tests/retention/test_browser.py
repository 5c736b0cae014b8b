from playwright.sync_api import expect

from accounts.links import create_user_link, url_of
from memory.models import Memory
from memsteward.demo.loading import load_demo
from policies.retention.schedule import change_schedule, schedule_of
from tenancy.scope import owner_scope
from tests.console.looks import faults_of
from tests.console.visitors import press


def test_the_demos_admin_sets_retention_and_pauses_deletes_for_and_erases_a_person(database, visit):
    company = load_demo()
    with owner_scope(company.id_of("tomas")):
        memory_id = Memory.objects.active().first().public_id

    def link(person):
        return url_of(create_user_link(company.user(person), actor=company.operator).id, "")

    def follow(name):
        page.get_by_role("link", name=name).first.click()
        page.wait_for_load_state()

    def says(words):
        expect(page.locator("body")).to_contain_text(words)

    with visit(link("arun"), expected_errors=("422", "409")) as page:
        follow("Retention")
        days = page.get_by_role("group", name="New rule").get_by_label("Delete after")
        days.fill("-1")
        press(page, "Preview")
        says("greater than or equal to 1")
        days.fill("60")
        press(page, "Preview")
        assert int(page.locator("td strong").first.inner_text()) > 0
        assert faults_of(page) == []
        change_schedule(company.staff("arun"), version=1, trace_days=45)
        press(page, "Save schedule")
        says("someone changed the schedule")
        press(page, "Save schedule")
        says("All memories: deleted 60 days after being made")
        assert schedule_of(company.organisation.id).trace_days == 45

        follow("People")
        assert faults_of(page) == []
        page.get_by_label("User id").fill("tomas")
        press(page, "Find")
        press(page, "Pause their memory")
        page.get_by_label("Memory id").fill(memory_id)
        press(page, "Delete this memory")
        says("The memory is deleted")
        assert faults_of(page) == []

        follow("People")
        follow("noor")
        press(page, "Erase this person…")
        page.get_by_label("to confirm").fill("erase")
        press(page, "Erase this person")
        follow("People")
        follow("Open erasures")
        expect(page.locator("tbody tr")).to_contain_text(["left", "Retained"])
        assert faults_of(page) == []

    with visit(link("tomas")) as page:
        says("Memory is paused by an admin")
        follow("Activity")
        expect(page.get_by_text("An admin did this")).to_have_count(2)
        follow("Settings")
        says("All memories in Travel: deleted 180 days after their last use")
        expect(page.get_by_text("kept at least")).to_have_count(0)
