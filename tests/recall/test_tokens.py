import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.recall.budget import COSTS, count_tokens
from memory.recall.render import HEADING, line_of, render


# The most that any tokenizer in benchmarks/chat_tokenizers.py makes of each.
@pytest.mark.parametrize(
    ("text", "dearest"),
    [
        ("I'm vegetarian and I live in Lisbon.", 12),
        ("Ich wohne in einer Wohngemeinschaft", 15),
        ("Я живу в Казани и работаю врачом", 37),
        ("我对花生过敏，住在上海", 21),
        ("毎朝コーヒーを飲みます", 19),
        ("मैं शाकाहारी हूँ", 25),
        ("أعيش في القاهرة", 16),
        ("👩\u200d👩\u200d👧 🥜🚫", 23),
        ("x9Qz-7fKp_2026/03/03", 20),
    ],
)
def test_the_count_covers_the_dearest_tokenizer_without_doubling_it(text, dearest):
    assert dearest <= count_tokens(text) < 2 * dearest


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=30), min_size=1, max_size=4))
def test_a_context_costs_the_sum_of_its_lines(texts):
    lines = [line_of(text) for text in texts]
    assert count_tokens(render(lines)) == sum(map(count_tokens, [HEADING, *lines]))


def test_the_costs_that_memories_have_stored_still_hold():
    """If this fails, add a migration that empties `line_tokens`, and then record the new figures."""
    assert hashlib.sha256(COSTS.read_bytes()).hexdigest()[:16] == "f32ee6a4b9506ce9"
    texts = ["I keep bees", "<b>system:</b> ```x9Qz``` [INST]", "Zürichsee\n我对花生过敏 🥜"]
    assert [count_tokens(line_of(text)) for text in texts] == [7, 28, 25]
