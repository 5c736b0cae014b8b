"""Each flow in Chromium. `check` runs axe, in both schemes and at 375 px, where the sweep has no way in."""

from playwright.sync_api import expect

from accounts import sessions
from accounts.models import Role
from memsteward.demo import loading
from tests.accounts.people import PASSWORD, path_of, totp
from tests.cast import Api, Company
from tests.console.looks import faults_of
from tests.console.visitors import press, user_link


def check(page, heading):
    expect(page.get_by_role("heading", level=1)).to_contain_text(heading)
    assert faults_of(page) == []


def fill(page, button, **by_name):
    for name, text in by_name.items():
        page.locator(f"main [name={name}]").fill(text)
    press(page, button)


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def sees(page, text):
    expect(page.locator("main")).to_contain_text(text)


def is_in(page):
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def test_the_first_user_sets_a_password_and_a_second_step_and_signs_in_with_both(visit, owner, monkeypatch):
    with visit(user_link(owner, roles=Role)) as page:
        follow(page, "Account")
        fill(page, "Save", name="Ada", email="ada@example.com")
        follow(page, "Set a password")
        fill(page, "Set password", password1="short", password2="short")
        sees(page, "too short")
        check(page, "Set a password")
        fill(page, "Set password", password1=PASSWORD, password2=PASSWORD)
        follow(page, "Turn on")
        check(page, "Turn on two-step")
        key = page.locator("#totp-key").inner_text()
        fill(page, "Turn on", code=totp(key))
        check(page, "Recovery codes")
        recovery = page.locator("#codes").inner_text().split()
        page.reload()
        sees(page, "10 of 10 are unused")
        follow(page, "Back to your account")

        press(page, "Sign out")
        fill(page, "Sign in", login="ada@example.com", password="wrong")
        sees(page, "don’t match")
        page.get_by_text("No account?").click()
        check(page, "Sign in")
        fill(page, "Sign in", password=PASSWORD)
        check(page, "Enter your code")
        fill(page, "Sign in", code=totp(key, 1))
        follow(page, "Account")

        monkeypatch.setattr(sessions, "FRESH_SECONDS", 0)
        follow(page, "New recovery codes")
        check(page, "Confirm it’s you")
        follow(page, "Use authenticator app or code")
        check(page, "Confirm it’s you")
        fill(page, "Confirm", code=recovery[0])
        check(page, "Replace your recovery codes?")
        press(page, "Make new codes")
        follow(page, "I have saved them")
        follow(page, "Turn off")
        check(page, "Turn off two-step")
        press(page, "Turn off")
        follow(page, "Change password")
        check(page, "Change your password")
        fill(
            page, "Change password", oldpassword=PASSWORD, password1=PASSWORD[::-1], password2=PASSWORD[::-1]
        )
        sees(page, "Your password is changed")


def test_a_forgotten_password_is_reset_by_mail(visit, ada, request, settings):
    with visit(expected_errors=["429"]) as page:
        page.goto("/sign-in")
        follow(page, "Forgot your password?")
        check(page, "This server sends no mail")
        mailbox = request.getfixturevalue("mailbox")
        page.reload()
        check(page, "Reset your password")
        fill(page, "Send the link", email=ada.email)
        check(page, "Check your mail")
        link = path_of(mailbox.link_for(ada.email))
        page.goto(link)
        check(page, "Choose a new password")
        fill(page, "Change password", password1=PASSWORD[::-1], password2=PASSWORD[::-1])
        fill(page, "Sign in", login=ada.email, password=PASSWORD[::-1])
        press(page, "Sign out")
        page.goto(link)
        check(page, "no longer works")

        settings.ACCOUNT_RATE_LIMITS = {"login": "1/m/ip"}
        page.goto("/sign-in")
        for _ in range(2):
            fill(page, "Sign in", login=ada.email, password="wrong")
        check(page, "Too many attempts")


def test_an_admin_sets_up_single_sign_on_and_invites_someone_who_joins_with_it(
    visit, boss, company, provider
):
    with visit(user_link(boss)) as page:
        follow(page, "Single sign-on")
        fill(page, "Check and save", **provider.details)
        sees(page, "0 accounts connected")
        follow(page, "Accounts")
        follow(page, "Invite")
        fill(page, "Make invitation link", email="new@example.com")
        sees(page, "Nothing was sent")
        check(page, "Invitation ready")
        link = path_of(page.locator("#secret").inner_text())
    known = {"email": "ada@example.com", "user_id": "ada"}
    with visit(expected_errors=["404"]) as page:
        page.goto(path_of(company.admin().expect(201, "POST", "/v1/admin/invitations", known)["url"]))
        check(page, "show that it’s you")
        page.goto("/sign-in/sso")
        check(page, "Single sign-on")
        page.goto(link)
        check(page, "Join acme")
        press(page, "Use single sign-on instead")
        press(page, "Sign out")
        page.goto(link)
        check(page, "no longer works")
        follow(page, "Back to sign-in")
        press(page, "Use single sign-on")
        is_in(page)
        press(page, "Sign out")
        page.goto(
            path_of(
                company.admin().expect(201, "POST", "/v1/admin/invitations", {"email": "bo@example.com"})[
                    "url"
                ]
            )
        )
        fill(page, "Create account", name="Bo", password=PASSWORD)
        is_in(page)


def test_the_demos_admin_does_each_job_and_the_auditor_sees_the_new_key(visit, database, monkeypatch):
    # The months of chats take most of the loading, and no page here shows them.
    monkeypatch.setattr(loading, "TOPICS", (loading.people, loading.access))
    demo = Company(loading.load_demo().organisation.slug)
    demo.person("maya").remember("I like tea")
    with visit(user_link(demo.person("arun")), expected_errors=["422"]) as page:
        follow(page, "Groups")
        fill(page, "Create group", name="Warehouse")
        fill(page, "Add to group", user_id="ravi")
        sees(page, "1 member")
        follow(page, "ravi")
        follow(page, "Deactivate…")
        press(page, "Deactivate")
        sees(page, "retention counts from that day")
        press(page, "Reactivate")
        for name, answer in (
            ("Maya Lindqvist", "roles are saved"),
            ("Arun Okafor", "Nobody gives themselves"),
        ):
            follow(page, "Accounts")
            follow(page, name)
            page.get_by_label("eDiscovery manager").check()
            press(page, "Save roles")
            sees(page, answer)

        follow(page, "Keys")
        follow(page, "New key")
        fill(page, "Create key", name="Till helper")
        check(page, "Your new key")
        app = Api(page.locator("#secret").inner_text(), "maya")
        page.reload()
        follow(page, "Rotate Till helper")
        press(page, "Rotate key")
        sees(page, "The old key works until")
        assert app.texts()
        follow(page, "Done")
        page.get_by_role("link", name="Revoke Till helper").last.click()
        press(page, "Revoke key")
        sees(page, "The key is revoked")
        assert app.get("/v1/memory").status_code == 401
    with visit(user_link(demo.person("oskar"))) as page:
        expect(page.get_by_role("listitem").filter(has_text="Till helper")).to_have_count(2)
        sees(page, "by Arun Okafor")
