from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.console.visitors import portal_link, press, signed_in

# The default of five seconds runs out on a busy machine. This is as long as a click waits.
expect.set_options(timeout=30_000)

REPORT_VIOLATIONS = """
document.addEventListener("securitypolicyviolation", (event) => console.error(event.violatedDirective))
"""


@pytest.fixture
def console(owner):
    """The owner's browser, in by portal link."""
    return signed_in(portal_link(owner))


@pytest.fixture
def visit(browser, site):
    @contextmanager
    def visiting(link=None, *, expected_errors=(), **options):
        """Fails on any console error or policy violation that holds none of the expected words."""
        errors = []
        with browser.new_context(**{"base_url": site, **options}) as context:
            context.add_init_script(REPORT_VIOLATIONS)
            page = context.new_page()
            page.on("console", lambda message: message.type == "error" and errors.append(message.text))
            page.on("pageerror", lambda error: errors.append(str(error)))
            if link:
                page.goto(link)
                press(page, "Continue")
                page.wait_for_url(lambda url: "/enter/" not in url)
            yield page
        assert [error for error in errors if not any(word in error for word in expected_errors)] == []

    return visiting
