"""What a recall costs, and that nothing it reads can be stale."""

import threading

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.credentials import revoke
from memory.models import Memory
from memory.recall.budget import count_tokens


@pytest.mark.parametrize("memories", [1, 12])
def test_a_recall_takes_a_fixed_number_of_statements(owner, memories):
    for number in range(memories):
        owner.remember(f"Tea chest {number} holds batch {number * 7}")
    owner.retrieve("tea chest")
    with CaptureQueriesContext(connection) as captured:
        assert owner.recalled("tea chest")
    verbs = [each["sql"].split()[0] for each in captured]
    # The key; then the owner, settings, policy, shortlist, served rows, trace and audit event.
    assert " ".join(verbs) == "SELECT BEGIN SET SELECT SELECT WITH SELECT INSERT INSERT COMMIT"


def test_every_change_counts_at_the_next_recall(owner, company):
    memory = owner.remember("I drink green tea")
    assert owner.recalled("tea") == ["I drink green tea"]
    owner.expect(200, "PATCH", f"/v1/memory/{memory['id']}", {"text": "I drink black tea"})
    assert owner.recalled("tea") == ["I drink black tea"]
    for change, undo in [
        ({"paused": True}, {"paused": False}),
        ({"blocked_categories": ["food"]}, {"blocked_categories": []}),
    ]:
        owner.change_settings(**change)
        assert owner.recalled("tea") == []
        owner.change_settings(**undo)
        assert owner.recalled("tea")
    owner.forget(memory)
    assert owner.recalled("tea") == []
    revoke(company.service_key.credential, actor=company.operator)
    owner.expect(401, "POST", "/v1/memory/retrieve", {"query": "tea"})


def test_a_recall_does_not_wait_for_a_write_that_holds_its_memory(owner):
    owner.remember("I drink green tea")
    found = []

    def recall():
        found.extend(owner.recalled("tea"))
        connection.close()

    with owner.scope():
        list(Memory.objects.select_for_update())
        other = threading.Thread(target=recall)
        other.start()
        other.join(20)
        assert found == ["I drink green tea"]


@pytest.mark.parametrize("query", ["?", "the", "'; --", "%(owner)s {1:2}/3", "🙂", "word " * 1500])
def test_any_query_is_answered(owner, query):
    owner.remember("I drink green tea")
    answer = owner.retrieve(query)
    assert answer["tokens"] == count_tokens(answer["context"])
