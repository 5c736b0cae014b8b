"""The SDK's OAuth client finds its own way from a 401, with a person at a real browser."""

import queue
from concurrent.futures import ThreadPoolExecutor

import httpx2
from mcp.client.oauth import BrowserAuth

from accounts.models import User
from tests.connect.clients import over_http, session
from tests.console.looks import faults_of
from tests.console.visitors import press, user_link

PASSWORD = "a long and unusual phrase"


def test_an_app_is_let_in_from_the_sign_in_page_and_then_revoked(visit, site, owner):
    user_link(owner, email="ada@acme.example")
    user = User.objects.get()
    user.set_password(PASSWORD)
    user.save()
    opened = queue.Queue()

    async def open_url(url):
        opened.put(url)

    def be_the_app():
        auth = BrowserAuth(
            "<b>Notes</b>", open_url=open_url, http_client_factory=lambda: httpx2.AsyncClient(trust_env=False)
        )
        with session(over_http(f"{site}/mcp", auth=auth)) as model:
            return model.call("remember", text="I use Rust")

    # The browser asks the app for an icon, after the app has stopped listening.
    with visit(expected_errors=["404", "ERR_CONNECTION_REFUSED"]) as page, ThreadPoolExecutor(1) as pool:
        remembered = pool.submit(be_the_app)
        page.goto(opened.get(timeout=60))
        page.get_by_label("E-mail").fill(user.email)
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Sign in")
        page.get_by_role("heading", name="Let <b>Notes</b> use your memory?").wait_for()
        faults = faults_of(page)
        page.get_by_label("Only in the project").fill("work")
        press(page, "Allow")
        page.wait_for_url(lambda url: not url.startswith(site))
        assert remembered.result(60)["status"] == "remembered" and owner.texts("scope=work") == ["I use Rust"]

        page.goto("/apps")
        assert "Through a program on your own computer" in page.locator("main .row").inner_text()
        page.get_by_role("link", name="Revoke…").click()
        press(page, "Revoke access")
        page.get_by_role("heading", name="No app is connected").wait_for()
    assert faults == []
