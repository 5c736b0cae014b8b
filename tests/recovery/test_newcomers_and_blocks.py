"""A restore keeps the deletions of people whom the backup never had, and everyone's blocks."""

import shutil

from accounts.models import Principal, Profile
from accounts.people import shut_out
from ledger.writer import own_ledger
from memory.lifecycle.erasure import erase
from tests.cast import Company, reasons, run_jobs
from tests.recovery.conftest import command

FACT = "I live in Tromsø."


def test_someone_who_first_wrote_after_the_backup_keeps_their_deletions(company, backup, storage):
    twice, gone = company.person("twice"), company.person("gone")
    twice.forget(twice.remember("I like tea."))
    erase(twice.caller)  # The backup has this erasure still running.
    backup.make()
    run_jobs()
    newcomer, leaver = company.person("newcomer"), company.person("leaver")
    for person in (newcomer, twice, gone):
        person.forget(person.remember(FACT))
    newcomer.change_settings(blocked_categories=["health"])
    leaver.remember("I like tea.")
    shut_out(leaver.id, actor=company.operator)
    with newcomer.scope():
        key = bytes(Profile.objects.get().fingerprint_key)
    copy = shutil.copytree(storage, storage.with_name("copy"))
    erase(gone.caller)
    assert gone.id not in dict(own_ledger().spares())
    # A copy that never removes a file, restored on a new machine.
    shutil.copytree(storage, copy, dirs_exist_ok=True)
    shutil.rmtree(storage)

    backup.restore("--ledger", copy)

    for person in (newcomer, twice):
        assert reasons(person.say(FACT)) == ["forgotten"]
        assert person.say("I work as a zookeeper.")["accepted"]
    assert newcomer.expect(200, "GET", "/v1/settings")["blocked_categories"] == ["health"]
    assert Principal.objects.get(id=leaver.id).deactivated_at
    assert not Principal.objects.filter(id=gone.id).exists()
    assert set(own_ledger().spares()) == {(newcomer.id, 0), (twice.id, 1), (leaver.id, 0)}
    files = b"".join(path.read_bytes() for path in storage.rglob("*.*"))
    assert not [each for each in (key, key.hex().encode(), b"newcomer", b"health") if each in files]


def test_what_was_blocked_or_sealed_after_the_backup_stays_so(company, owner, backup):
    admin, neighbour = company.admin(), Company("neighbour").admin()
    owner.remember("I like tea.", scope="kitchen")
    owner.change_settings(blocked_categories=["food"])
    owner.send("I have asthma.")
    backup.make()
    owner.change_settings(blocked_categories=["health"], sealed_scopes=["kitchen"])
    admin.expect(200, "PATCH", "/v1/admin/policy", {"blocked_categories": ["work"]})
    admin.expect(200, "PATCH", "/v1/admin/policy", {"blocked_categories": ["travel"]})
    neighbour.expect(200, "PATCH", "/v1/admin/policy", {"blocked_categories": ["legal"]})

    backup.restore()
    command("replay_ledger")

    settings = owner.expect(200, "GET", "/v1/settings")
    assert (settings["blocked_categories"], settings["sealed_scopes"]) == (["health"], ["kitchen"])
    assert owner.items("/v1/proposals") == []
    blocked = [
        each.expect(200, "GET", "/v1/admin/policy")["blocked_categories"] for each in (admin, neighbour)
    ]
    assert blocked == [["travel"], ["legal"]]
