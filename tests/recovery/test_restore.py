"""An older backup undoes no deletion, pause or revocation."""

from datetime import UTC, datetime, timedelta

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from accounts.callers import Staff
from accounts.credentials import create_service_key, revoke
from accounts.keys import rotate_key
from accounts.models import Role, User
from accounts.organisations import create_user
from accounts.people import let_back_in, shut_out
from accounts.roles import set_roles
from audit.models import Event
from memory.lifecycle.erasure import erase
from memory.lifecycle.files import EXPORTS, folder_of
from memory.models import Erasure
from tests.cast import Api, reasons, run_jobs, tables_holding
from tests.console.visitors import Visitor, portal_link, signed_in


def test_a_restore_brings_back_the_backup_less_everything_undone_since(
    company, owner, colleague, backup, storage
):
    kept, gone = owner.remember("I keep bees\tand say \\N a lot."), owner.remember("I own a quokka.")
    owner.say("I live in Tromsø.", conversation_id="moving-north")
    (proposal,) = owner.say("I have asthma.")["pending"]
    (confirmed,) = owner.say("I have diabetes.")["pending"]
    colleague.remember("I play the theremin.")
    colleague.send("I work as a zookeeper.")
    sleeper, late = company.person("cy"), company.person("di")
    sleeper.remember("I like tea.")
    sleeper.send("I live in Ulaanbaatar.")
    key = create_service_key(actor=company.operator, name="Leaked")
    browser, link = signed_in(portal_link(owner)), portal_link(owner)
    owner.send("I drive a Trabant.")
    backup.make()

    sleeper.change_settings(paused=True)
    late.change_settings(paused=True)
    run_jobs()
    owner.expect(200, "PATCH", f"/v1/memory/{gone['id']}", {"text": "I own a wombat."})
    owner.forget(gone)
    owner.forget(next(each for each in owner.items("/v1/memory") if "Trabant" in each["text"]))
    owner.forget(owner.expect(201, "POST", f"/v1/proposals/{confirmed}/confirm"))
    owner.request("POST", f"/v1/proposals/{proposal}/reject")
    owner.expect(204, "DELETE", "/v1/conversations/moving-north")
    owner.remember("I came after the backup.")
    revoke(key.credential, actor=company.operator)
    signed_in(link)
    erasure = erase(colleague.caller)
    run_jobs()

    assert "Replayed the ledger" in backup.restore()

    words = [
        "quokka",
        "wombat",
        "Tromsø",
        "asthma",
        "diabetes",
        "theremin",
        "zookeeper",
        "Ulaanbaatar",
        "Trabant",
    ]
    assert {word: tables_holding(word) for word in words} == {word: set() for word in words}
    assert owner.items("/v1/memory") == [kept]
    assert owner.recalled("do I keep bees?") == [kept["text"]]
    assert reasons(owner.say("I own a wombat.")) == ["forgotten"]
    assert Erasure.objects.get(id=erasure.id).status == "done"
    for person in (sleeper, late):
        assert person.expect(200, "GET", "/v1/settings")["paused"]
        person.expect(409, "POST", "/v1/memory", {"text": "I like coffee."})
    assert sleeper.texts() == ["I like tea."]
    Api(key.secret, "ada").expect(401, "GET", "/v1/memory")
    assert not browser.is_signed_in and Visitor().get(link).status_code == 404
    assert Event.objects.get(action="ledger.replayed").details["entries"] == 10
    ledger = "".join(path.read_text() for path in storage.rglob("*.json"))
    assert "memory.deleted" in ledger and not [word for word in (*words, "moving") if word in ledger]


def test_what_came_after_a_deletion_survives_its_replay(owner, colleague, backup):
    owner.forget(owner.remember("I like tea."))
    owner.remember("I like tea.")
    owner.change_settings(paused=True)
    erase(colleague.caller)
    run_jobs()
    colleague.remember("I am back.")
    backup.make()
    during_the_pause = datetime.now(UTC).isoformat()
    owner.change_settings(paused=False)
    export = default_storage.save(f"{folder_of(EXPORTS, owner.id)}/later.zip", ContentFile(b"I like tea."))

    backup.restore()

    assert not default_storage.exists(export)
    assert (owner.texts(), colleague.texts()) == (["I like tea."], ["I am back."])
    assert not owner.expect(200, "GET", "/v1/settings")["paused"]
    assert owner.say("I live in Oslo.", occurred_at=during_the_pause)["status"] == "skipped"


def test_a_rotated_key_still_ends_with_its_overlap(company, backup):
    staff = Staff(company.operator, frozenset([Role.ADMIN]))
    over, running = (create_service_key(actor=company.operator, name=name) for name in ("Over", "Running"))
    backup.make()
    rotate_key(staff, over.credential.id, overlap=timedelta(microseconds=1))
    rotate_key(staff, running.credential.id)

    backup.restore()

    Api(over.secret, "ada").expect(401, "GET", "/v1/memory")
    Api(running.secret, "ada").expect(200, "GET", "/v1/memory")
    running.credential.refresh_from_db()
    assert running.credential.expires_at < datetime.now(UTC) + timedelta(days=1)


def test_deactivations_and_removed_roles_hold(company, owner, colleague, backup):
    first = create_user(owner.caller, roles=[Role.ADMIN, Role.AUDITOR])
    second, third = create_user(colleague.caller), create_user(company.person("cy").caller)
    token = colleague.token()
    shut_out(third.principal_id, actor=company.operator)
    backup.make()
    let_back_in(third.principal_id, actor=company.operator)
    set_roles(third, [Role.ADMIN], actor=company.operator)
    set_roles(first, [Role.AUDITOR], actor=company.operator)
    shut_out(colleague.id, actor=company.operator)

    backup.restore()

    users = [User.objects.get(id=user.id) for user in (first, second, third)]
    assert [(user.is_active, user.roles) for user in users] == [(True, ["auditor"]), (False, []), (True, [])]
    token.expect(401, "GET", "/v1/memory")
