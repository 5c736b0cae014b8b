import pytest
from django.utils import timezone

from accounts.models import Principal
from memory.models import Job
from memory.tasks import upkeep
from memory.write import reconcile
from tests.cast import run_jobs

REWORDED = ["I have a shellfish allergy", "I'm allergic to shellfish"]


@pytest.fixture(autouse=True)
def _short_sighted_writes(monkeypatch):
    """Writes see no other memory, as if a thousand had been stored in between."""
    monkeypatch.setattr(reconcile, "_latest", lambda pool, count: pool.none())


def curate():
    """Let the wait pass, and return the owners who were visited."""
    Principal.objects.exclude(curate_at=None).update(curate_at=timezone.now())
    upkeep()
    visited = set(Job.objects.filter(kind="curate").values_list("principal_id", flat=True))
    run_jobs()
    return visited


def test_it_catches_what_a_write_missed_and_visits_only_owners_who_changed(owner, colleague):
    for text in [*REWORDED, "I play tennis", "I don't play tennis anymore"]:
        owner.remember(text)
    colleague.remember("I like jazz")
    assert curate() == {owner.id, colleague.id}
    assert owner.texts() == ["I don't play tennis anymore", REWORDED[0]]
    colleague.remember("I like blues")
    assert curate() == {colleague.id}
    assert curate() == set()


def test_what_was_undone_is_not_done_again(owner):
    _, copy = map(owner.remember, REWORDED)
    curate()
    owner.expect(200, "POST", f"/v1/memory/{copy['id']}/restore")
    owner.expect(200, "PATCH", f"/v1/memory/{copy['id']}", {"pinned": True})
    assert curate() == {owner.id}
    assert owner.texts() == REWORDED
    assert owner.items("/v1/conflicts") == []


def test_it_asks_rather_than_overrule_an_edit(owner):
    edited = owner.remember("I play squash")
    owner.expect(200, "PATCH", f"/v1/memory/{edited['id']}", {"text": "I play tennis"})
    owner.remember("I don't play tennis anymore")
    curate()
    assert len(owner.texts()) == 2
    assert len(owner.items("/v1/conflicts")) == 1


def test_it_waits_while_memory_is_paused(owner):
    for text in REWORDED:
        owner.remember(text)
    owner.change_settings(paused=True)
    curate()
    assert owner.texts() == REWORDED
    owner.change_settings(paused=False)
    curate()
    assert owner.texts() == REWORDED[:1]
