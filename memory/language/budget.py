"""Choose what to read of a long message, so that one turn can't hold up a worker."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from memory.language.folding import Span

BUDGET = 16_000
"""Characters read closely in one turn."""

# Starting on a sentence costs about as much as this many characters.
_OVERHEAD = 40
_LONGEST = 3_000
_ASKS = re.compile(
    r"\b(?:remember (?:that|this)|remember:|don'?t forget|keep in mind|from now on)", re.IGNORECASE
)
_PERSONAL = re.compile(r"\b(?:i|im|my|we|our|me|always|never)\b", re.IGNORECASE)


def _pieces(view: str, sentences: Sequence[Span]) -> Iterator[Span]:
    for start, end in sentences:
        while end - start > _LONGEST:
            cut = max(view.rfind(" ", start, start + _LONGEST), start + _LONGEST - 100)
            yield start, cut
            start = cut  # noqa: PLW2901
        yield start, end


def _from_both_ends(spans: list[Span]) -> Iterator[Span]:
    middle = len(spans) // 2
    pairs = zip_longest(reversed(spans[middle:]), spans[:middle])
    return (span for pair in pairs for span in pair if span)


def worth_reading(view: str, sentences: Sequence[Span], budget: int) -> list[Span]:
    """Every sentence if they fit. If not, requests to remember, then what is personal, from both ends in."""
    pieces = list(_pieces(view, sentences))
    if sum(end - start + _OVERHEAD for start, end in pieces) <= budget:
        return pieces
    personal = [span for span in pieces if _PERSONAL.search(view, *span)]
    asking = [span for span in pieces if _ASKS.search(view, *span)]
    chosen: dict[str, Span] = {}
    for spans, keep_back in ((asking, budget // 3), (personal, 0)):
        for start, end in _from_both_ends(spans):
            cost = end - start + _OVERHEAD
            if cost <= budget - keep_back and view[start:end] not in chosen:
                chosen[view[start:end]] = (start, end)
                budget -= cost
    return sorted(chosen.values())


def shares(messages: Sequence[str]) -> list[int]:
    """Each message's part of a turn's budget. The newest come first, and none takes all."""
    left, given = 2 * BUDGET, []
    for message in reversed(messages):
        share = min(BUDGET, left // 2, 4 * len(message) + 10 * _OVERHEAD)
        given.append(share if share > 2 * _OVERHEAD else 0)
        left -= given[-1]
    return given[::-1]
