from datetime import timedelta

from memory.lifecycle.files import files_of
from tests.cast import run_jobs, tables_holding
from tests.imports.steps import FACTS, bring, history, one_shift, report, send, undo, waiting
from tests.transfer.samples import START

LONG_AGO = (START - timedelta(days=400)).isoformat()


def test_undo_removes_what_only_the_import_backs_and_restores_what_it_replaced(owner):
    owner.say("I live in Oslo.", occurred_at=LONG_AGO)
    owner.say(FACTS[0], occurred_at=LONG_AGO)
    before = owner.texts()
    said = [
        "I moved to Porto.",
        "I moved to Madrid.",
        *FACTS[:2],
        "I have asthma.",
        "I have type 2 diabetes.",
    ]
    found = bring(owner, history(*said))
    owner.expect(201, "POST", f"/v1/proposals/{owner.items('/v1/proposals')[0]['id']}/confirm")
    assert not any("Oslo" in text for text in owner.texts())

    plan = report(owner, f"/v1/imports/{found['id']}/undo")
    assert plan == {"memories": 4, "proposals": 1, "staying": 1, "restored": 1}
    undo(owner, found)
    assert (owner.texts(), waiting(owner)) == (before, [])
    assert report(owner, f"/v1/imports/{found['id']}")["undo"] == "done"
    for word in ("Porto", "Madrid", "nurse", "asthma", "diabetes", "chat-2"):
        assert tables_holding(word) == set(), word


def test_after_an_undo_the_file_imports_again_but_for_what_the_person_deleted(owner):
    found = bring(owner, history(*FACTS))
    owner.forget(next(each for each in owner.items("/v1/memory") if "cello" in each["text"]))
    kept = owner.texts()
    owner.expect(202, "POST", f"/v1/imports/{found['id']}/undo")
    run_jobs()
    assert owner.texts() == []
    assert bring(owner, history(*FACTS))["refused"] == {"forgotten": 1} and owner.texts() == kept


def test_a_wording_that_an_imported_memory_took_in_stands_by_itself_again(owner):
    found = bring(owner, history("I work as a nurse."))
    owner.say("I am a nurse.")
    assert len(owner.texts()) == 1 and "work" in owner.texts()[0]
    undo(owner, found)
    assert [text.rstrip(".") for text in owner.texts()] == ["I am a nurse"]


def test_a_memory_that_the_person_reworded_stays_without_the_imports_words(owner):
    found = bring(owner, history(FACTS[3]))
    owner.expect(
        200, "PATCH", f"/v1/memory/{owner.items('/v1/memory')[0]['id']}", {"text": "I have a beagle"}
    )
    undo(owner, found)
    assert owner.texts() == ["I have a beagle"] and tables_holding("called Rex") == set()


def test_a_hold_keeps_copies_of_what_an_undo_removes(owner):
    found = bring(owner, history(FACTS[2], "I have asthma."))
    case = {"name": "Strings", "custodians": ["ada"], "hold": True}
    owner.company.admin().expect(201, "POST", "/v1/admin/cases", case)
    undo(owner, found)
    assert owner.texts() == [] and tables_holding("cello") == tables_holding("asthma") == {
        "memory_preservedcopy"
    }


def test_undoing_a_running_import_cancels_it_first(owner, one_batch_a_shift):
    path = send(owner, history(*FACTS))
    one_shift()
    undo(owner, report(owner, path))
    assert (report(owner, path)["code"], owner.texts(), files_of(owner.id)) == ("cancelled", [], [])
