"""Choose what to read of a long message, so that one turn can't hold up a worker."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial

from memory.language.classifier.glance import glance
from memory.language.folding import Span

BUDGET = 16_000
"""Characters read closely in one turn."""

# Starting on a sentence costs about as much as this many characters.
_OVERHEAD = 40
_LONGEST = 3_000
_ASKS = re.compile(
    r"\b(?:remember (?:that|this)|remember:|don'?t forget|keep in mind|from now on)", re.IGNORECASE
)
_NUMBER = re.compile(r"\d+")
_PERSONAL = re.compile(r"\b(?:i|im|my|we|our|me|always|never)\b", re.IGNORECASE)


def _pieces(view: str, sentences: Sequence[Span]) -> Iterator[Span]:
    for start, end in sentences:
        while end - start > _LONGEST:
            cut = max(view.rfind(" ", start, start + _LONGEST), start + _LONGEST - 100)
            yield start, cut
            start = cut  # noqa: PLW2901
        yield start, end


def _likeliest_first(view: str, spans: list[Span]) -> list[Span]:
    """Sentences that differ only in their numbers take turns with the rest, so a log can't crowd it out."""
    seen: Counter[str] = Counter()
    ranks: dict[Span, tuple[int, float]] = {}
    odds = cache(partial(glance, "lasting"))
    for start, end in reversed(spans):
        shape = _NUMBER.sub("0", view[start:end])
        seen[shape] += 1
        ranks[start, end] = (seen[shape], -odds(shape))
    return sorted(ranks, key=ranks.__getitem__)


def worth_reading(view: str, sentences: Sequence[Span], budget: int) -> list[Span]:
    """Every sentence if they fit. If not, requests to remember, then the likeliest facts."""
    pieces = list(_pieces(view, sentences))
    if sum(end - start + _OVERHEAD for start, end in pieces) <= budget:
        return pieces
    personal = [span for span in pieces if _PERSONAL.search(view, *span)]
    asking = [span for span in pieces if _ASKS.search(view, *span)]
    chosen: dict[str, Span] = {}
    for spans, keep_back in ((asking, budget // 3), (personal, 0)):
        for start, end in _likeliest_first(view, spans):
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
