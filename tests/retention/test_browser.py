from playwright.sync_api import expect

from memory.models import Memory
from memsteward.demo.loading import load_demo
from policies.retention.schedule import change_schedule, schedule_of
from tenancy.scope import owner_scope
from tests.console.looks import faults_of
from tests.console.visitors import demo_link, follow, press


def test_the_demos_admin_sets_retention_and_pauses_deletes_for_and_erases_a_person(database, visit):
    company = load_demo()
    with owner_scope(company.id_of("tomas")):
        memory_id = Memory.objects.active().first().public_id

    def says(words):
        expect(page.locator("body")).to_contain_text(words)

    with visit(demo_link(company, "arun"), expected_errors=("422", "409")) as page:
        follow(page, "Retention")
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

        follow(page, "People")
        assert faults_of(page) == []
        page.get_by_label("User id").fill("tomas")
        press(page, "Find")
        press(page, "Pause their memory")
        page.get_by_label("Memory id").fill(memory_id)
        press(page, "Delete this memory")
        says("The memory is deleted")
        assert faults_of(page) == []

        follow(page, "People")
        follow(page, "noor")
        press(page, "Erase this person…")
        page.get_by_label("to confirm").fill("erase")
        press(page, "Erase this person")
        follow(page, "Erasures")
        follow(page, "Open erasures")
        expect(page.locator("tbody tr")).to_contain_text(["left", "Retained"])
        assert faults_of(page) == []

    with visit(demo_link(company, "tomas")) as page:
        says("Memory is paused by an admin")
        follow(page, "Activity")
        expect(page.get_by_text("An admin did this")).to_have_count(2)
        follow(page, "Settings")
        says("All memories in Travel: deleted 180 days after their last use")
        expect(page.get_by_text("kept at least")).to_have_count(0)
