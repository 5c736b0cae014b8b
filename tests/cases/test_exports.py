"""What a case's export holds, who gets it, and that it never outlives the text in it."""

import csv
import hashlib
import io
import json
import random
import re
from codecs import BOM_UTF8

import pytest
from django.core.files.storage import FileSystemStorage

from audit.models import Event
from memory.case_exports import build
from memory.case_exports.loadfiles import dat_line
from memory.lifecycle import erasure
from memory.lifecycle.canary.needles import Needles
from memory.lifecycle.canary.sweep import sweep_everything
from memory.lifecycle.case_files import FOLDER, remove_lapsed_case_exports
from memory.lifecycle.files import files_under
from memory.models import CaseExport, Erasure, Job, PreservedCopy, Version
from tests.cases.conftest import TEXT, ask_for_export, download, erase, exported, open_case
from tests.cast import run_jobs, tables_holding
from tests.recovery.conftest import backup, stopped, storage  # noqa: F401
from tests.retention.conftest import beat, on_day

AWKWARD = [
    '=HYPERLINK("x"),";=1+1',
    "'quoted\r\nover\nlines\u2028and more",
    "þorn\x14 Acme® þ\x14þ \\u00fe C:\\users 茶 🍵",
]


def dat_rows(content):
    """As the docs say to read it."""

    def plain(field):
        assert field[0] == field[-1] == "þ" and "þ" not in field[1:-1]
        return re.sub(
            r"\\u([0-9a-f]{4})", lambda found: chr(int(found[1], 16)), field[1:-1].replace("®", "\n")
        )

    return [list(map(plain, line.split("\x14"))) for line in content.decode("utf-8-sig").splitlines()]


def natives(archive):
    return [json.loads(archive.read(name)) for name in archive.namelist() if name.startswith("NATIVES/")]


def places_holding(word):
    return {hit.store for hit in sweep_everything(Needles([word])).hits}


def test_every_format_gives_back_the_exact_text_and_none_a_formula(owner, manager):
    for number, text in enumerate(AWKWARD):
        memory = owner.remember(TEXT, scope=f"=project{number}")
        with owner.scope():
            Version.objects.filter(memory=memory["id"][4:]).update(text=text)
    archive = download(manager, exported(manager, open_case(manager)))

    dat, sheet = archive.read("DATA/records.dat"), archive.read("DATA/records.csv")
    assert dat.startswith(BOM_UTF8) and sheet.startswith(BOM_UTF8)
    cells = list(csv.reader(io.StringIO(sheet.decode("utf-8-sig"), newline="")))
    assert not any(cell.startswith("=") for row in cells for cell in row)
    head, *rows = dat_rows(dat)
    assert [[cell.removeprefix("'") for cell in row] for row in cells] == [head, *rows]
    rows = [dict(zip(head, row, strict=True)) for row in rows]
    assert sorted(row["TEXT"] for row in rows) == sorted(AWKWARD)
    for row in rows:
        native = archive.read(row["NATIVE_PATH"])
        assert json.loads(native)["text"] == archive.read(row["TEXT_PATH"]).decode() == row["TEXT"]
        assert hashlib.sha256(native).hexdigest() == row["NATIVE_SHA256"]


def test_any_mix_of_marks_and_escapes_survives_a_dat_line():
    chance, pieces = random.Random(8), [*"þ®\x14\r\n\\u\x85\x1c\t", "u00fe", "005c", "\\u"]
    for _ in range(2_000):
        fields = ["".join(chance.choices(pieces, k=chance.randrange(8))) for _ in range(3)]
        assert dat_rows(dat_line(fields)) == [fields]


def test_the_manifest_has_the_query_the_counts_and_every_files_digest(owner, colleague, manager):
    case = open_case(manager, custodians=["ada", "bo", "cy"], starts_on="2020-01-01")
    owner.forget(owner.remember("I own a zyzzyva."))
    owner.remember("I like tea.")
    colleague.remember("My zyzzyva is called Pip.")
    export = ask_for_export(manager, case, {"query": "ZYZZ"})
    assert manager.expect(409, "GET", f"{export}/file")["code"] == "export_queued"
    run_jobs()
    archive, told = download(manager, export), manager.expect(200, "GET", export)
    manifest = json.loads(archive.read("manifest.json"))
    assert (manifest["query"]["words"], manifest["query"]["starts_on"]) == ("ZYZZ", "2020-01-01")
    assert manifest["counts"]["by_state"] == {"preserved": 1, "active": 1}
    assert list(manifest["counts"]["by_custodian"].values()) == [1, 1, 0]
    assert manifest["counts"]["records"] == told["records"] == 2
    assert {each["path"]: each["sha256"] for each in manifest["files"]} == {
        name: hashlib.sha256(archive.read(name)).hexdigest()
        for name in archive.namelist()
        if name != "manifest.json"
    }
    assert told["sha256"] == hashlib.sha256(archive.fp.getvalue()).hexdigest()
    only = download(manager, exported(manager, case, {"custodians": ["bo"]}))
    assert [each["custodian"] for each in natives(only)] == ["bo"]
    manager.expect(400, "POST", f"{case}/exports", {"custodians": ["dee"]})


def test_an_erased_custodian_is_named_for_just_as_long_as_their_copies_stay(company, manager):
    person = company.person("quentin")
    person.remember(TEXT)
    case = open_case(manager, custodians=["quentin"])
    erase(person)
    run_jobs()
    assert [each["custodian"] for each in natives(download(manager, exported(manager, case)))] == ["quentin"]
    assert manager.expect(200, "PATCH", case, {"hold": False})["custodians"][0]["user_id"] == "quentin"
    with on_day(31):
        remove_lapsed_case_exports()
    beat(31)
    assert manager.expect(200, "GET", case)["custodians"][0]["user_id"] is None
    assert tables_holding("quentin") == set()


def test_the_searchs_words_are_never_stored_in_the_clear(owner, manager):
    ask_for_export(manager, open_case(manager), {"query": "wombat"})
    assert tables_holding("wombat") == set()
    run_jobs()
    assert CaseExport.objects.get().query == ""


def test_only_members_download_each_download_is_logged_and_the_file_expires(owner, company, manager):
    owner.remember(TEXT)
    case, other = open_case(manager), company.admin()
    export = exported(manager, case)
    for method, route in (("GET", export), ("GET", f"{export}/file"), ("POST", f"{case}/exports")):
        assert other.expect(403, method, route)["code"] == "not_a_member"
    download(manager, export)
    download(manager, export)
    assert Event.objects.filter(action="case.export_downloaded", principal_id=None).count() == 2
    with on_day(3.1):
        assert manager.expect(409, "GET", f"{export}/file")["code"] == "export_expired"
        remove_lapsed_case_exports()
    assert list(files_under(FOLDER)) == []


def between_batches(monkeypatch, action):
    real, waiting = build._carry_on, [action]

    def carry_on(*arguments):
        while waiting:
            waiting.pop()()
        real(*arguments)

    monkeypatch.setattr(build, "BATCH", 2)
    monkeypatch.setattr(build, "_carry_on", carry_on)


def test_under_a_hold_an_erasure_during_the_build_loses_and_repeats_nothing(owner, manager, monkeypatch):
    for number in range(3):
        memory = owner.remember(f"I own {number + 2} boats.", scope=str(number))
        owner.expect(200, "PATCH", f"/v1/memory/{memory['id']}", {"pinned": True})
    owner.say("I have asthma.")
    between_batches(monkeypatch, lambda: (erase(owner), run_jobs()))
    found = natives(download(manager, exported(manager, open_case(manager))))
    assert len({(each["memory_id"], each["version"]) for each in found}) == len(found) == 7


def test_without_a_hold_a_deletion_during_the_build_leaves_no_file(owner, manager, monkeypatch):
    memory = owner.remember(TEXT)
    between_batches(monkeypatch, lambda: owner.forget(memory))
    export = exported(manager, open_case(manager, hold=False))
    assert manager.expect(200, "GET", export)["status"] == "withdrawn"
    assert places_holding("quokka") == set()


@pytest.mark.parametrize("erasing", [False, True])
def test_without_a_hold_a_deletion_takes_the_export_along(owner, colleague, manager, erasing):
    memory, case = owner.remember(TEXT), open_case(manager, hold=False, custodians=["ada", "bo"])
    colleague.remember("I like tea.")
    export, unrelated = exported(manager, case), exported(manager, case, {"query": "tea"})
    assert "files" in places_holding("quokka")
    erase(owner) if erasing else owner.forget(memory)
    assert manager.expect(409, "GET", f"{export}/file")["code"] == "export_withdrawn"
    run_jobs()
    assert places_holding("quokka") == set()
    assert len(natives(download(manager, unrelated))) == 1


def test_a_held_export_goes_when_the_grace_ends_and_before_the_receipt_says_done(owner, manager, settings):
    settings.HOLD_GRACE_DAYS = 1
    owner.remember(TEXT)
    case = open_case(manager)
    export, receipt = exported(manager, case), erase(owner)
    run_jobs()
    assert natives(download(manager, export))[0]["text"] == TEXT
    manager.expect(200, "PATCH", case, {"hold": False})
    beat(1.1)
    assert owner.get(receipt).json()["status"] == "done" and places_holding("quokka") == set()


def test_an_erasure_is_retained_while_an_export_holds_the_only_copy(owner, manager):
    owner.remember(TEXT)
    case = open_case(manager)
    exported(manager, case)
    receipt = erase(owner)
    with owner.scope():
        while erasure._remove_batch(Erasure.objects.get()):
            pass
        PreservedCopy.objects.all().delete()
    run_jobs()
    beat(2)
    assert owner.get(receipt).json()["status"] == "retained" and places_holding("quokka") == {"files"}
    with on_day(3.1):
        remove_lapsed_case_exports()
    beat(3.2)
    assert owner.get(receipt).json()["status"] == "done" and places_holding("quokka") == set()


def test_a_storage_that_keeps_failing_ends_the_export_as_failed(owner, manager, monkeypatch):
    export = ask_for_export(manager, open_case(manager))
    monkeypatch.setattr(FileSystemStorage, "save", lambda *arguments: 1 / 0)
    for day in range(7):
        with on_day(day / 100):
            run_jobs()
    assert manager.expect(200, "GET", export)["status"] == "failed" and Job.objects.get().parked_at


def test_a_restore_removes_an_export_that_the_backup_knows_nothing_of(owner, manager, backup):  # noqa: F811
    owner.remember(TEXT)
    case = open_case(manager)
    earlier = exported(manager, case)
    backup.make()
    exported(manager, case)
    backup.restore()
    assert len(list(files_under(FOLDER))) == 1 and natives(download(manager, earlier))
