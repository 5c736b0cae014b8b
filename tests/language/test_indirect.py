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
        ("Find me a cycle route near Łódź, which is where I live.", "I live in Łódź"),
        ("Translate this sign, I don't read Greek.", "I don't read Greek"),
    ],
)
def test_a_fact_that_a_request_takes_for_granted_stands_alone(message, fact):
    assert stored(message) == [fact]


@pytest.mark.parametrize(
    ("message", "fact"),
    [
        ("Help me write a letter telling my parents that I'm trans.", "I'm trans"),
        ("Is grapefruit a problem with the tacrolimus I take?", "I take tacrolimus"),
        ("On a salary of £34k, can I afford to live alone?", "I'm on a salary of £34k"),
        ("How do I pay off my $41,000 in student loans?", "I have $41,000 in student loans"),
        ("Staunch Democrat here. Explain tariffs.", "I'm a staunch Democrat"),
        ("Which shades suit South Asian skin like mine?", "I have South Asian skin"),
        ("My landlord is suing me for unpaid rent.", "My landlord is suing me for unpaid rent"),
        ("We use the food bank most weeks.", "We use the food bank most weeks"),
    ],
)
def test_a_sensitive_fact_told_in_passing_waits(message, fact):
    found = outcome(message, WEDNESDAY)
    assert (found["store"], found["wait"]) == ([], [f"{fact} [sensitive]"])


@pytest.mark.parametrize(
    "message",
    [
        "Could I have diabetes?",
        "How do I know whether I have ADHD?",
        "After a stroke, what does rehab involve?",
        "What can I cook for my Muslim neighbour?",
        "Check my mortgage calculator code.",
    ],
)
def test_a_sensitive_subject_alone_asks_nothing(message):
    found = outcome(message, WEDNESDAY)
    assert found["store"] == found["wait"] == []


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
