"""A new secret key loses nothing while the old one is listed, and after `rekey` the old one can go."""

import io

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from accounts.encryption import decrypt, encrypt
from accounts.models import IdentityProvider
from accounts.signin.providers import SECRET_PURPOSE
from audit.models import Verification
from audit.verification import verify
from memory.auditing.verifications import outcome_of
from memory.models import Erasure
from memory.views.erasure import receipt_url
from memsteward.embedded.home import Home
from tenancy.signatures import is_signed_by, public_key, read_key
from tests.accounts.people import path_of, totp, turn_on_second_step, with_password
from tests.auditing.things import make_verification
from tests.cases.conftest import ask_for_export, open_case
from tests.cast import run_jobs
from tests.console.visitors import portal_link, signed_in


def rotate(settings):
    settings.SECRET_KEY_FALLBACKS = [settings.SECRET_KEY]
    settings.SECRET_KEY = "the next one"


def run(command):
    output = io.StringIO()
    call_command(command, stdout=output)
    return output.getvalue()


def test_sessions_that_are_used_meanwhile_outlive_the_old_key(ada, colleague, settings):
    used, unused, portal = with_password(), with_password(), signed_in(portal_link(colleague))
    rotate(settings)
    assert used.is_signed_in and portal.is_signed_in
    settings.SECRET_KEY_FALLBACKS = []
    assert used.is_signed_in and not unused.is_signed_in


def test_a_retry_across_the_rotation_gets_the_first_answer(owner, colleague, company, settings):
    admin = company.admin()

    def answers():
        once = {"headers": {"Idempotency-Key": "once"}}
        return (
            colleague.post("/v1/portal-links", **once).json()["url"],
            admin.post("/v1/admin/groups", {"name": "Sales"}, **once).json()["id"],
            owner.post("/v1/erasures", **once).json()["id"],
        )

    first = answers()
    run_jobs()
    rotate(settings)
    assert answers() == first
    assert signed_in(path_of(first[0])).is_signed_in


def test_an_earlier_receipt_still_opens_and_its_key_is_still_published(owner, settings):
    receipt = owner.expect(202, "POST", "/v1/erasures")
    link = receipt_url(Erasure.objects.get())
    rotate(settings)
    published = Client().get("/v1/receipt-key").json()
    assert is_signed_by(receipt, read_key(published["earlier_keys"][0]))
    assert is_signed_by(owner.expect(200, "GET", f"/v1/erasures/{receipt['id']}"), read_key(published["key"]))
    assert Client().get(link).status_code == 200
    settings.SECRET_KEY_FALLBACKS = []
    assert Client().get(link).status_code == 404


def test_after_rekey_nothing_in_the_database_needs_the_old_key(ada, owner, company, settings):
    key, recovery = turn_on_second_step(with_password())
    secret = encrypt("client's secret", SECRET_PURPOSE)
    IdentityProvider.objects.create(organisation=company.organisation, encrypted_secret=secret)
    make_verification(owner)
    manager, old = company.admin(["ediscovery"]), public_key()
    export = ask_for_export(manager, open_case(manager), {"query": "tea"})

    rotate(settings)
    said = run("rekey")
    assert "2 second steps, 1 single sign-on secrets, 1 case exports, 1 verification reports" in said
    assert old in said
    settings.SECRET_KEY_FALLBACKS = []

    for code in (totp(key, 1), recovery[0]):
        visitor = with_password()
        visitor.fill("/sign-in/code", code=code)
        assert visitor.is_signed_in
    assert decrypt(IdentityProvider.objects.get().encrypted_secret, SECRET_PURPOSE) == "client's secret"
    assert outcome_of(Verification.objects.get()) == "passed"
    run_jobs()
    assert manager.expect(200, "GET", export)["status"] == "done"
    assert verify(company.organisation.id).passed


def test_rekey_reports_what_no_key_opens_and_leaves_it_for_when_the_key_is_found(ada, settings):
    turn_on_second_step(with_password())
    lost, settings.SECRET_KEY = settings.SECRET_KEY, "the next one"
    with pytest.raises(CommandError, match="No key opens 2 more"):
        run("rekey")
    settings.SECRET_KEY_FALLBACKS = ["another", lost]
    assert "2 second steps" in run("rekey")


def test_a_home_keeps_every_key_that_it_had_and_rotates_no_key_but_its_own(settings, tmp_path, monkeypatch):
    home, had = Home(tmp_path), []
    home.create()
    monkeypatch.setenv("MEMSTEWARD_HOME", str(tmp_path))
    for _ in range(2):
        had.insert(0, home.secret("secret-key"))
        with pytest.raises(CommandError, match="not this home's"):
            run("rotate_secret_key")
        settings.SECRET_KEY = had[0]
        run("rotate_secret_key")
    assert home.old_secret_keys().splitlines() == had and home.secret("secret-key") not in had
