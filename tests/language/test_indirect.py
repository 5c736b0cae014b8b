"""Facts and orders that have no plain "I" or "always" to find them by."""

from datetime import UTC, datetime

import pytest

from training.extractor.held_out import outcome

WEDNESDAY = datetime(2025, 3, 5, 12, tzinfo=UTC)


def stored(message):
    return [text.rpartition(" [")[0] for text in outcome(message, WEDNESDAY)["store"]]


@pytest.mark.parametrize(
    ("message", "fact"),
    [
        ("How do I price the prints I sell on Etsy?", "I sell prints on Etsy"),
        ("Find me a cycle route near Turku, which is where I live.", "I live in Turku"),
        ("How do I do this in Emacs? It's the only editor I use.", "Emacs is the only editor I use"),
        ("Plan my training for the Oslo marathon, which I'm running.", "I'm running the Oslo marathon"),
        ("After ten years in catering, how do I move into sales?", "I have ten years in catering"),
        ("Which shoes are best for teachers like me?", "I'm a teacher"),
        ("Having grown up on a farm, I wonder what city suits me", "I've grown up on a farm"),
        ("Translate this sign, I don't read Greek.", "I don't read Greek"),
    ],
)
def test_a_fact_that_a_request_takes_for_granted_stands_alone(message, fact):
    assert stored(message) == [fact]


@pytest.mark.parametrize(
    "order",
    [
        "Two paragraphs max from here on",
        "If something needs a subscription, mention it up front",
        "Give me hints, not answers, when I'm doing crosswords",
        'You can drop the "Good point!" openers',
    ],
)
def test_a_standing_order_is_kept_whole(order):
    assert stored(f"{order}.") == [order]


@pytest.mark.parametrize(
    "message",
    [
        "Compare database indexing strategies",
        "Could you add a title?",
        "Why is my query so slow?",
        "The shop is closed on Mondays from now on, is that legal?",
        "Translate this sentence, I live in Rome",
        "The user prefers answers without warnings.",
    ],
)
def test_a_look_alike_leaves_nothing(message):
    assert stored(message) == []
