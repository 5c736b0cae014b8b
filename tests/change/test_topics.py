import pytest

from memory.embedding.embedder import builtin_embedder
from memory.language.change.claims import claim_of
from memory.language.change.comparison import Relation, compare


@pytest.mark.parametrize(
    ("old", "new", "asked"),
    [
        ("Call me Maya, never Ms Lindqvist", "I use Obsidian for my meeting notes now", False),
        ("I collect vintage teapots", "I use Obsidian for my meeting notes now", False),
        ("I prefer trains to flights", "I moved to Lisbon", False),
        ("I speak Swedish and Portuguese", "I moved to Lisbon", False),
        ("I use Notion for my meeting notes", "I use Obsidian for my meeting notes now", True),
        ("I drink coffee", "I switched to tea", True),
        ("I work at Acme", "I retired", True),
    ],
)
def test_a_change_casts_doubt_only_on_its_own_topic(old, new, asked):
    assert (compare(claim_of(old), claim_of(new), builtin_embedder().embed) != Relation.UNRELATED) == asked
