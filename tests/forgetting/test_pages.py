import json
import re

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from accounts.models import Principal, Role, User
from memory.lifecycle import forget
from memory.lifecycle.canary import check, sweep
from memory.models import Erasure
from tenancy import redis
from tests.cast import run_jobs
from tests.console import visitors
from tests.console.visitors import portal_link, user_link

CHECK = "/admin/privacy-check"


def signed_in(link):
    """Posts without first opening the form. tests/console checks that every form needs its token."""
    visitor = visitors.signed_in(link)
    visitor.handler.enforce_csrf_checks = False
    return visitor


def test_a_person_erases_themselves_and_keeps_only_the_receipt(owner, colleague):
    owner.remember("I like jazz")
    account, portal = signed_in(user_link(owner)), signed_in(portal_link(owner))
    unused, bystander = portal_link(owner), signed_in(portal_link(colleague))
    elsewhere = signed_in(user_link(owner))
    assert account.post("/erase", {"confirmation": "no"}).status_code == 400 and owner.texts()

    receipt = account.post("/erase", {"confirmation": " Erase "}).url
    assert "being removed" in Client().get(receipt).text
    assert portal.get("/memories").status_code == 302 and Client().get(unused).status_code != 200
    run_jobs()
    assert Session.objects.count() == 1 and not User.objects.exists()
    owner.remember("I like funk")
    assert [client.get("/memories").status_code for client in (account, elsewhere, bystander)] == [
        302,
        302,
        200,
    ]
    assert "Erased from all" in Client().get(receipt).text
    assert Client().get(f"{receipt}/file").json()["counts"]["memories"] == 1
    assert Client().get(receipt[:-4] + "zzzz").status_code == 404


def test_a_person_downloads_their_export(owner):
    owner.remember("I like jazz")
    console = signed_in(portal_link(owner))
    assert "being made" in console.post("/export", follow=True).text
    run_jobs()
    (action,) = re.findall(r'formaction="(.*?)"', console.get("/export").text)
    assert json.loads(console.post(action).getvalue())["memories"][0]["text"] == "I like jazz"


def test_an_admin_confirms_before_erasing_and_an_auditor_only_reads(company, owner, colleague):
    owner.remember("I like jazz")
    admin = signed_in(user_link(colleague, roles=[Role.ADMIN]))
    auditor = signed_in(user_link(company.person("cy"), roles=[Role.AUDITOR]))
    confirmed = {"user_id": "ada", "confirmation": "erase"}
    assert auditor.post("/admin/erasures", confirmed).status_code == auditor.post(CHECK).status_code == 403
    assert "Nobody has this id" in admin.post("/admin/erasures", {"user_id": "Ada"}).text
    assert admin.post("/admin/erasures", {"user_id": "a b"}).status_code == 400
    assert (
        admin.post("/admin/erasures", {"user_id": "ada"}).status_code == 200 and not Erasure.objects.exists()
    )
    receipt = admin.post("/admin/erasures", confirmed).url
    assert owner.texts() == [] and auditor.get(receipt).status_code == 200
    assert receipt in auditor.get("/admin/erasures").text


@pytest.fixture
def admin(owner):
    return signed_in(user_link(owner, roles=[Role.ADMIN]))


def test_the_privacy_check_passes_without_the_role_that_sees_every_row(admin, owner, monkeypatch):
    monkeypatch.setattr(sweep, "ADMIN_ALIAS", "none")
    page = admin.post(CHECK).text
    assert "Passed." in page and page.count("Held a word") == 5
    assert list(Principal.objects.values_list("id", flat=True)) == [owner.id]


def test_the_privacy_check_fails_on_a_leak_and_names_the_store(admin, monkeypatch):
    monkeypatch.setattr(forget, "remove_stale_exports", lambda: None)
    monkeypatch.setattr(check, "retrieve", lambda caller, query: redis.client().set("cache", query))
    page = " ".join(re.sub("<.*?>", " ", admin.post(CHECK).text).split())
    assert "Failed." in page and "Redis Held none Found Sent in a query" in page
    assert "Files and logs Held a word Found Remembered, edited" in page


def test_the_privacy_check_fails_if_its_search_is_blind(admin, monkeypatch):
    monkeypatch.setattr(sweep, "sweep_tables", lambda *arguments: [])
    page = admin.post(CHECK).text
    assert "Failed." in page and "Clean" not in page
