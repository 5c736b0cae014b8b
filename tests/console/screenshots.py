"""Take the documentation's screenshots from a fresh demo. It needs Chromium on the PATH."""

import re
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.harness.plugin import CHROMIUM_FLAGS
from tests.harness.product import Product

FOLDER = Path(__file__).parents[2] / "docs" / "screenshots"


def as_employee(page):
    """Stops at each picture, and yields its name."""
    page.wait_for_url("**/memories")
    yield "memories"

    page.get_by_role("link", name="I'm vegetarian", exact=True).click()
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Edit memory").fill("I'm vegetarian, but I eat fish when I travel")
    page.get_by_role("button", name="Save", exact=True).click()
    page.locator("ins").wait_for()
    page.reload()
    page.emulate_media(color_scheme="dark")
    yield "memory"

    page.emulate_media(color_scheme="light")
    page.get_by_role("link", name="Inbox").click()
    yield "inbox"

    page.get_by_role("link", name="Import", exact=True).click()
    page.get_by_role("link", name="ChatGPT").click()
    yield "import"

    page.get_by_role("link", name="Try it").click()
    for done, example in enumerate(("A secret", "Something sensitive", "Something lasting")):
        page.get_by_role("button", name=example).click()
        page.get_by_role("button", name="Send").click()
        page.locator(".verdicts").nth(done).wait_for()
    page.get_by_label("Your question").fill("What food should I cook tonight?")
    page.get_by_role("button", name="Ask").click()
    page.locator("#context").wait_for()
    yield "try-it"


def as_admin(page):
    page.wait_for_url("**/admin/overview")
    yield "overview"


def as_auditor(page):
    page.get_by_role("link", name="Audit log").click()
    page.get_by_label("Action").select_option("memory.edited")
    page.get_by_role("button", name="Search").click()
    page.wait_for_url("**action=**")
    page.get_by_role("link", name="Trail").first.click()
    page.get_by_role("link", name="Hide uses").click()
    yield "trail"


TOURS = {"Employee": as_employee, "Admin": as_admin, "Auditor": as_auditor}


def main():
    product = Product()
    try:
        output = product.start("--demo").output
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS
            )
            for role, tour in TOURS.items():
                page = browser.new_page(viewport={"width": 1280, "height": 800}, device_scale_factor=1.5)
                page.goto(re.search(rf"{role},.*\s+(\S+)", output)[1])
                page.get_by_role("button", name="Continue").click()
                for name in tour(page):
                    page.wait_for_load_state()
                    page.mouse.move(0, 0)
                    page.screenshot(path=FOLDER / f"{name}.png", animations="disabled")
    finally:
        product.close()


if __name__ == "__main__":
    main()
