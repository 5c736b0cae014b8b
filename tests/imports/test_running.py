"""Through a real worker."""

import multiprocessing

from memory.jobs import slot
from tests.harness.client import api, recall
from tests.imports.steps import report, send
from tests.transfer import samples


def test_the_command_shows_progress_and_a_report(product, tmp_path):
    file = tmp_path / "my export.zip"
    file.write_bytes(samples.WITH_CANARIES["claude"]())
    key = product.create_key("movers")
    result = product.run("import", str(file), "--org", "movers", "--user", "ada")

    assert "done: Claude" in result.stdout and "2  Remembered" in result.stdout and result.stderr
    with api(product, key) as client:
        assert "nurse" in recall(client, "What is my job?")
    assert [path for path in (product.home / "files" / "uploads").rglob("*") if path.is_file()] == []


def hold_the_slot(held, release):
    slot.fcntl.lockf(slot._slot, slot.fcntl.LOCK_EX)
    held.set()
    release.wait(30)


def test_a_second_process_of_a_worker_takes_no_import(owner):
    forking = multiprocessing.get_context("fork")
    held, release, path = forking.Event(), forking.Event(), send(owner, "I like tea")
    sibling = forking.Process(target=hold_the_slot, args=(held, release))
    sibling.start()
    assert held.wait(30)
    slot.run_next_import()
    assert report(owner, path)["status"] == "queued"
    release.set()
    sibling.join()
    slot.run_next_import()
    assert report(owner, path)["status"] == "done"
