"""Who reads through a case, and what a hold keeps and for how long."""

from datetime import timedelta

import pytest
from django.conf import settings
from django.utils import timezone

from accounts.credentials import authenticate
from audit.models import Event
from memory.lifecycle import erasure
from memory.models import Erasure, Evidence, Version
from tests.cases.conftest import CASES, TEXT, erase, found, open_case, records
from tests.cast import run_jobs, tables_holding
from tests.console.pages import make_export
from tests.console.visitors import portal_link, signed_in, user_link
from tests.recovery.conftest import backup, command, stopped, storage  # noqa: F401
from tests.retention.conftest import beat, on_day, schedule


def test_only_a_member_reads_and_only_a_member_adds_one(owner, colleague, company, manager):
    owner.remember(TEXT)
    case, other = open_case(manager, hold=False), company.admin()
    key = authenticate(other.key).public_id
    assert other.items(CASES) == []
    other.expect(403, "POST", f"{case}/search", {"custodian": "ada"})
    other.expect(403, "POST", f"{case}/members", {"member": key})
    manager.expect(400, "POST", f"{case}/search", {"custodian": colleague.user_id})
    manager.expect(
        400, "POST", f"{case}/members", {"member": authenticate(company.admin(["admin"]).key).public_id}
    )
    first = manager.expect(201, "POST", f"{case}/members", {"member": key})["members"][0]["id"]
    assert found(other, case) == [(TEXT, "active")]
    other.expect(204, "DELETE", f"{case}/members/{first}")
    manager.expect(403, "GET", case)
    assert other.expect(422, "DELETE", f"{case}/members/{key}")["code"] == "last_member"
    command("add_case_member", case.rpartition("/")[2], first)
    manager.expect(200, "GET", case)


def test_each_read_is_logged_without_its_words_and_the_person_sees_none(owner, manager):
    memory, case = owner.remember(TEXT), open_case(manager)
    body = {"custodian": "ada", "query": "QUOKKA own"}
    assert manager.post(f"{case}/search", body, headers={"Idempotency-Key": "k"}).json()["items"]
    assert found(manager, case, "wombat") == []
    reads = Event.objects.filter(action="case.read").order_by("id")
    assert [read.details["memories"] for read in reads] == [[memory["id"][4:]], []]
    assert tables_holding("wombat") == set()
    assert "case" not in signed_in(portal_link(owner)).get("/activity").text.lower()
    export = owner.get(f"/v1/exports/{make_export(owner)}/file").getvalue()
    assert b"quokka" in export and b"case." not in export


@pytest.mark.parametrize(
    ("field", "value"),
    [("custodians", []), ("custodians", ["*"]), ("ends_on", "2020-01-01"), ("ends_on", 5), ("hold", "yes")],
)
def test_nonsense_is_refused_with_its_field(manager, field, value):
    body = {"name": "Tea", "custodians": ["ada"], "starts_on": "2021-01-01", field: value}
    assert list(manager.expect(400, "POST", CASES, body)["fields"]) == [field]


def test_edits_and_deletes_look_as_usual_and_members_page_through_every_version(owner, manager):
    case = open_case(manager)
    gone, edited = owner.remember(TEXT), owner.remember("I play the cello.")
    owner.expect(200, "PATCH", f"/v1/memory/{edited['id']}", {"text": "I play the viola."})
    owner.forget(gone)
    run_jobs()
    assert owner.texts() == ["I play the viola."]
    every = [("I play the viola.", "active"), ("I play the cello.", "earlier"), (TEXT, "preserved")]
    assert found(manager, case) == every
    url, paged = f"{case}/memories?limit=1&custodian=per_{owner.id.hex}", []
    while url:
        page = manager.expect(200, "GET", url)
        url, paged = page["next"], paged + [item["text"] for item in page["items"]]
    assert paged == [text for text, _ in every]


def test_a_case_reaches_only_its_custodians_and_dates(owner, colleague, manager):
    with on_day(-5):
        early = owner.remember("I own a wombat.")
    case = open_case(manager, starts_on=str(timezone.now().date() - timedelta(days=1)))
    memory = owner.remember(TEXT)
    assert found(manager, case) == [(TEXT, "active")]
    owner.forget(early)
    owner.forget(memory)
    colleague.forget(colleague.remember("I own a wombat."))
    run_jobs()
    assert tables_holding("wombat") == set() and found(manager, case) == [(TEXT, "preserved")]


def test_an_erasure_is_retained_until_the_last_holds_grace_ends(owner, manager):
    owner.remember(TEXT)
    first, last = open_case(manager), open_case(manager)
    receipt = erase(owner)
    run_jobs()
    said = owner.get(receipt)
    assert said.json()["status"] == "retained" and "case" not in said.text and "Tea" not in said.text
    manager.expect(200, "PATCH", first, {"hold": False})
    beat(40)
    with on_day(40):
        manager.expect(200, "PATCH", last, {"hold": False})
    beat(69.9)
    assert found(manager, last) == [(TEXT, "preserved")]
    beat(70.1)
    assert tables_holding("quokka") == set() and owner.get(receipt).json()["status"] == "done"


def test_retention_waits(owner, company, manager):
    schedule(company.admin(), {"delete_after_days": 3})
    owner.remember(TEXT)
    case = open_case(manager)
    beat(10)
    manager.expect(200, "PATCH", case, {"hold": False})
    beat(29.9)
    assert owner.texts() == [TEXT]
    beat(31)
    assert tables_holding("quokka") == set()


def test_a_hold_placed_before_the_purge_keeps_what_was_hidden(owner, manager):
    owner.forget(owner.remember(TEXT))
    case = open_case(manager, hold=False)
    assert found(manager, case) == []
    manager.expect(200, "PATCH", case, {"hold": True})
    run_jobs()
    assert found(manager, case) == [(TEXT, "preserved")]


def test_a_hold_placed_late_in_an_erasure_keeps_what_is_left(owner, manager):
    owner.remember(TEXT)
    receipt = erase(owner)
    with owner.scope():
        while Version.objects.exists():
            erasure._remove_batch(Erasure.objects.get())
    case = open_case(manager)
    run_jobs()
    assert found(manager, case) == [(TEXT, "preserved")]
    assert owner.get(receipt).json()["status"] == "retained"


def test_a_deleted_conversations_quotes_are_kept_though_the_memory_stays(owner, manager):
    case = open_case(manager)
    memory = owner.remember("I live in Lisbon.")
    owner.say("I live in Lisbon.")
    with owner.scope():
        assert Evidence.objects.filter(conversation_id="chat-1").update(quote="quokka")
    owner.expect(204, "DELETE", "/v1/conversations/chat-1")
    assert [(each["state"], each["quotes"]) for each in records(manager, case)] == [("active", ["quokka"])]
    owner.forget(memory)
    run_jobs()
    assert tables_holding("quokka") == {"memory_preservedcopy"}


def test_a_quote_is_shown_with_the_version_that_it_backed_and_within_the_cases_dates(owner, manager):
    with on_day(-5):
        (memory,) = owner.say("I live in Lisbon.")["accepted"]
    owner.expect(200, "PATCH", f"/v1/memory/{memory}", {"text": "I live by the sea."})
    whole, late = open_case(manager), open_case(manager, starts_on=str(timezone.now().date()))
    for _ in ("while the person has it", "once it is preserved"):
        assert ["Lisbon" in str(each["quotes"]) for each in records(manager, whole)] == [False, True]
        assert [each["quotes"] for each in records(manager, late)] == [[]]
        owner.delete(f"/v1/memory/{memory}")
        run_jobs()


def test_what_a_deletion_cuts_from_another_memorys_quote_is_kept(owner, manager):
    gone, case = owner.remember(TEXT), open_case(manager)
    owner.say("I live in Lisbon.")
    with owner.scope():
        Evidence.objects.exclude(quote="").update(quote=f"I live in Lisbon. {TEXT}")
    owner.forget(gone)
    run_jobs()
    assert tables_holding("quokka") == {"memory_preservedcopy"}
    assert f"I live in Lisbon. {TEXT}" in records(manager, case, "Lisbon")[0]["quotes"]


LOSSES = {
    "rejected": lambda owner, route: owner.expect(204, "POST", f"{route}/reject"),
    "reworded": lambda owner, route: owner.expect(201, "POST", f"{route}/confirm", {"text": "I like tea."}),
    "lapsed": lambda owner, route: beat(31),
    "forgotten with its conversation": lambda owner, route: owner.delete("/v1/conversations/chat-1"),
    "erased": lambda owner, route: erase(owner),
}


@pytest.mark.parametrize("lose", LOSSES.values(), ids=LOSSES)
def test_a_proposal_is_preserved_until_the_hold_ends(owner, manager, lose):
    case = open_case(manager)
    (proposal,) = owner.say("I have asthma.")["pending"]
    (pending,) = records(manager, case, "asthma")
    assert (pending["memory_id"], pending["state"]) == (proposal, "proposed") and pending["quotes"]
    lose(owner, f"/v1/proposals/{proposal}")
    run_jobs()
    assert records(manager, case, "asthma") == [pending | {"state": "preserved"}]
    assert tables_holding("asthma") == {"memory_preservedcopy"}
    manager.expect(200, "PATCH", case, {"hold": False})
    beat(33)
    assert tables_holding("asthma") == set()


def test_a_hold_placed_after_the_backup_survives_a_restore(owner, manager, backup):  # noqa: F811
    owner.remember(TEXT)
    backup.make()
    case = open_case(manager, starts_on="2020-01-01")
    receipt = erase(owner)
    backup.restore()
    beat(100)
    assert found(manager, case) == [(TEXT, "preserved")]
    assert owner.get(receipt).json()["status"] == "retained"


def test_a_manager_opens_searches_and_releases_in_the_console(owner, colleague):
    memory, console = owner.remember(TEXT), signed_in(user_link(colleague, roles=["ediscovery"]))
    case = console.fill("/admin/cases", name="Tea", custodians="ada\r\ncy", hold="yes").redirect_chain[-1][0]
    owner.forget(memory)
    run_jobs()
    assert TEXT in console.get(f"{case}/review").text
    asked = {"custodian": f"per_{owner.id.hex}", "query": "wombat"}
    assert "Nothing found" in console.fill(f"{case}/review", **asked).text
    token = {"csrfmiddlewaretoken": console.cookies[settings.CSRF_COOKIE_NAME].value}
    assert "is destroyed on" in console.post(case, {"hold": "release", **token}, follow=True).text
