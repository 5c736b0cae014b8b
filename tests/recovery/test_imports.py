from memory.lifecycle.files import files_of
from tests.cast import tables_holding
from tests.imports.steps import FACTS, bring, history, send, undo


def test_a_restore_repeats_an_undo_and_leaves_no_later_upload(owner, backup):
    found = bring(owner, history(FACTS[2], "I have asthma."))
    backup.make()
    undo(owner, found)
    send(owner, history(FACTS[0]))
    backup.restore()

    assert tables_holding("cello") == tables_holding("asthma") == set() and files_of(owner.id) == []
    assert bring(owner, history(FACTS[2]))["results"]["memories"] == 1
