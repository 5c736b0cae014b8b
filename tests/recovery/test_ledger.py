"""Writing the ledger, and refusing to go on without it."""

import shutil
from datetime import timedelta
from uuid import UUID

import pytest
from django.core.management import CommandError

from ledger import writer
from ledger.kinds import Kind
from ledger.models import Entry, Installation
from memory.lifecycle.erasure import erase
from memory.lifecycle.forget import forget
from memory.recovery import restore
from memory.recovery.archive import open_checked
from memory.recovery.handlers import HANDLERS
from tests.cast import run_jobs, tables_holding
from tests.console.visitors import portal_link, signed_in
from tests.recovery.conftest import command

MEMORY = "I own a quokka."


def batches():
    return writer.own_ledger().batches()


def forget_directly(person, memory):
    forget(person.caller, UUID(memory["id"].partition("_")[2]))


def restore_by_other_means(backup):
    archive, manifest = open_checked(backup.path)
    restore.require_stopped()
    with archive:
        restore.replace_database(archive, manifest)


def start_up():
    return command("replay_ledger", if_behind=True)


def test_every_kind_of_entry_can_be_replayed():
    assert set(HANDLERS) == set(Kind)


def test_prose_is_refused(owner):
    with pytest.raises(ValueError, match="never text"), owner.scope():
        writer.record(Kind.MEMORY_DELETED, organisation=owner.caller.organisation_id, marks=[MEMORY])


def test_a_transaction_is_one_file_and_none_if_it_rolls_back(owner):
    memories = [owner.remember(MEMORY), owner.remember("I like tea.")]

    def forget_both(then):
        with owner.scope():
            for memory in memories:
                forget_directly(owner, memory)
            then()

    with pytest.raises(ZeroDivisionError):
        forget_both(then=lambda: 1 / 0)
    assert batches() == [] and start_up() == "" and len(owner.texts()) == 2
    forget_both(then=lambda: None)
    (batch,) = batches()
    assert len(writer.own_ledger().read(batch)) == 2


def test_a_storage_that_is_down_fails_the_request_and_changes_nothing(owner, storage):
    memory = owner.remember(MEMORY)
    storage.write_text("A file where the folder should be.")
    assert owner.expect(503, "DELETE", f"/v1/memory/{memory['id']}")["code"] == "ledger_unavailable"
    owner.expect(503, "PATCH", "/v1/settings", {"paused": True})
    assert owner.recalled("do I own a quokka?") == [MEMORY]
    storage.unlink()
    owner.forget(memory)


def test_an_entry_that_missed_its_file_is_not_acknowledged_and_the_sweep_writes_it(owner, monkeypatch):
    memory = owner.remember(MEMORY)
    with monkeypatch.context() as patch:
        patch.setattr("ledger.files.Ledger.write", lambda *_: 1 / 0)
        response = owner.delete(f"/v1/memory/{memory['id']}", headers={"Idempotency-Key": "once"})
    assert response.status_code == 503 and batches() == []
    writer.write_left_behind(older_than=timedelta(0))
    assert len(batches()) == 1


def test_a_storage_with_no_local_paths_serves_as_well(settings, owner, backup):
    settings.STORAGES = {
        **settings.STORAGES,
        "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    }
    memory = owner.remember(MEMORY)
    backup.make()
    owner.forget(memory)
    backup.restore()
    assert owner.texts() == []


def test_a_missing_foreign_stale_or_damaged_ledger_is_refused_with_nothing_touched(owner, backup, storage):
    owner.change_settings(paused=True)
    owner.change_settings(paused=False)
    memory = owner.remember(MEMORY)
    backup.make()
    owner.forget(memory)
    owner.remember("I came after the backup.")
    folder, files = storage / "ledger" / Installation.objects.get().name.hex, batches()
    copy = shutil.copytree(storage, storage.with_name("copy"))

    for harm, message in [
        (lambda: shutil.rmtree(storage), "There is no ledger in"),
        (lambda: folder.rename(folder.with_name("0" * 32)), "another installation's"),
        ((folder / files[0]).unlink, "old or partial copy"),
        (lambda: (folder / files[-1]).write_text('{"format": 1, "entries": [], "sha256": ""}'), "is damaged"),
    ]:
        shutil.copytree(copy, storage, dirs_exist_ok=True)
        harm()
        with pytest.raises(CommandError, match=f"{message}.*--without-ledger"):
            backup.restore()
        assert owner.texts() == ["I came after the backup."]

    assert "deleted data may be back" in backup.restore("--without-ledger")
    assert owner.texts() == [MEMORY] and start_up() == ""

    shutil.rmtree(storage)
    assert "1 memory.deleted" in command("replay_ledger", "--ledger", copy)
    assert owner.texts() == []


def test_a_start_replays_a_database_restored_by_other_means_and_only_once(owner, backup, storage):
    memory, browser = owner.remember(MEMORY), signed_in(portal_link(owner))
    assert start_up() == "" and browser.is_signed_in
    backup.make()
    owner.forget(memory)
    restore_by_other_means(backup)

    elsewhere = storage.rename(storage.with_name("elsewhere"))
    with pytest.raises(CommandError, match="There is no ledger"):
        start_up()
    elsewhere.rename(storage)
    assert "1 memory.deleted" in start_up()
    assert tables_holding("quokka") == set() and start_up() == ""

    # With nothing restored, a lost ledger undoes nothing yet.
    shutil.rmtree(storage)
    assert "Warning: There is no ledger" in start_up()
    command("replay_ledger", "--without-ledger")
    assert len(batches()) == 1


def test_a_late_replay_spares_what_was_done_while_the_restored_database_served(company, owner, backup):
    owner.send(MEMORY)
    backup.make()
    run_jobs()
    owner.forget(*owner.items("/v1/memory"))
    owner.change_settings(paused=True)
    owner.change_settings(paused=False)
    newcomer = company.person("cy")
    erase(newcomer.caller)
    restore_by_other_means(backup)
    run_jobs()
    assert len(owner.texts()) == 1
    owner.change_settings(paused=True)
    newcomer.remember("I am new here.")

    for _ in range(2):
        command("replay_ledger")
        assert owner.texts() == [] and owner.expect(200, "GET", "/v1/settings")["paused"]
        assert newcomer.texts() == ["I am new here."]
        # As if the replay had been cut short before it noted anything.
        Entry.objects.exclude(batch=batches()[-1]).delete()


@pytest.mark.parametrize(
    ("status", "request_"),
    [(200, ("PATCH", "/v1/settings", {"paused": True})), (202, ("POST", "/v1/erasures"))],
)
def test_a_retry_without_a_key_is_not_acknowledged_before_the_ledger_has_it(
    owner, monkeypatch, status, request_
):
    owner.remember(MEMORY)
    with monkeypatch.context() as patch:
        patch.setattr("ledger.files.Ledger.write", lambda *_: 1 / 0)
        for _ in range(2):
            owner.expect(503, *request_)
    owner.expect(status, *request_)
    assert len(batches()) == 1
