from tests.cast import run_jobs


def test_an_unread_turn_that_delete_all_dropped_is_not_read_after_a_restore(owner, colleague, backup):
    for person in (owner, colleague):
        person.send("I own a quokka")
    backup.make()
    owner.expect(200, "DELETE", "/mem0/v1/memories/?user_id=ada")
    backup.restore()
    run_jobs()
    assert (owner.texts(), colleague.texts()) == ([], ["I own a quokka"])
