from playwright.sync_api import expect

from accounts.links import create_user_link, url_of
from memory.recall.retrieve import retrieve
from memsteward.demo.loading import load_demo
from tests.console.looks import faults_of
from tests.console.visitors import press


def test_the_demos_admin_reads_the_overview_and_tightens_the_policy(database, visit):
    company = load_demo()

    def recalled(person, query):
        return " ".join(item.memory.text for item in retrieve(company.in_console(person), query).items)

    def follow(name):
        page.get_by_role("link", name=name, exact=True).click()
        page.wait_for_load_state()

    def panel(name):
        return page.locator(".panel").filter(has=page.get_by_role("heading", name=name, exact=True))

    with visit(url_of(create_user_link(company.user("arun"), actor=company.operator).id, "")) as page:
        expect(page.get_by_role("heading", name="Overview")).to_be_visible()
        expect(page.locator("main").get_by_role("img")).to_have_count(7)
        expect(panel("Refusals by reason")).to_contain_text("Channel not allowed")
        month = int(panel("Recalls").locator("strong").inner_text())
        page.get_by_text("The figures, day by day").click()
        assert sum(map(int, page.locator("tbody td:nth-child(4)").all_inner_texts())) == month
        assert faults_of(page) == []
        follow("7 days")
        assert 0 < int(panel("Recalls").locator("strong").inner_text()) < month

        assert "pull requests" in recalled("tomas", "when do I review code?")
        follow("Policy")
        page.get_by_role("radiogroup", name="Travel").get_by_label("Blocked").check()
        page.get_by_label("Terms", exact=True).fill("Project Oolong\npull requests\n<b>" + "w" * 90)
        press(page, "Save policy")
        expect(page.get_by_text("Saved as version 5")).to_be_visible()
        assert "pull requests" not in recalled("tomas", "when do I review code?")

        follow("By group")
        follow("Contractors")
        page.get_by_label("Memory is on").uncheck()
        press(page, "Save policy")
        expect(page.get_by_text("Saved as version 6")).to_be_visible()
        assert faults_of(page) == []

        follow("History")
        entry = page.get_by_role("listitem").filter(has_text="Version 5")
        expect(entry).to_contain_text("Arun Okafor")
        expect(entry.locator("del")).to_contain_text(["Allowed", "Harrowgate merger"])
        expect(entry.locator("ins")).to_contain_text(["Blocked", "<b>www", "pull requests"])
        assert faults_of(page) == []
