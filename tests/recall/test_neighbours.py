from memory.embedding.embedder import builtin_embedder
from memory.models import Memory
from memory.recall.index import index
from memory.recall.search import neighbours
from tenancy.scope import memo


def test_neighbours_come_nearest_first_by_meaning_or_else_by_words(owner):
    for text in ("I play the oboe", "I work in Porto", "My home is in Lisbon"):
        owner.remember(text)
    with owner.scope():
        new = Memory(text="I live in Lisbon")
        index(new)
        assert [m.text for m in neighbours(Memory.objects.all(), new, 2)] == [
            "My home is in Lisbon",
            "I work in Porto",
        ]
        saved = Memory.objects.get(text="I work in Porto")
        assert [m.text for m in neighbours(Memory.objects.all(), saved, 1)] == ["My home is in Lisbon"]
        new.embedding = None
        assert [m.text for m in neighbours(Memory.objects.all(), new)] == ["My home is in Lisbon"]


def test_a_text_is_embedded_once_in_a_scope_and_not_kept_after_it(owner):
    embed = builtin_embedder().embed
    with owner.scope():
        first = embed("I play the oboe")
        assert embed("I play the oboe") is first
    assert embed("I play the oboe") is not first
    assert memo() == {}
