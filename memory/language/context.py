"""Weigh a clause against the message around it.

"My last day is the 30th" reads like a fact, until "Write a resignation letter" stands before it.
"""

from math import exp

from accounts.categories import SENSITIVE
from memory.language.classifier.heads import log_odds, scores
from memory.language.folding import fold
from memory.language.reading import is_hedged, read

# In a longer message, one fact moves the embedding too little to show.
_SHORT = 260
_SHARE_OF_MESSAGE = 0.4
_MAY_OFFER = 0.35


def is_short(message: str) -> bool:
    return len(message) <= _SHORT


def _offered(message: str) -> float:
    return scores(message.strip().rstrip(".!"))["offers"]["yes"]


def offers(message: str, bar: float = _MAY_OFFER) -> bool:
    """Whether the message as a whole may well hold something worth remembering."""
    return _offered(message) > bar


def in_context(lasting: float, message: str) -> float:
    odds = (1 - _SHARE_OF_MESSAGE) * log_odds(lasting) + _SHARE_OF_MESSAGE * log_odds(_offered(message))
    return 1 / (1 + exp(-odds))


def confidences(texts: list[str], message: str) -> list[float]:
    """A message that offers something vouches only for its best clause: the others may be small talk."""
    readings = [read(text) for text in texts]
    best = max((reading.confidence for reading in readings), default=0.0)
    weighed = []
    for text, reading in zip(texts, readings, strict=True):
        alone = reading.confidence
        # What waits for the person anyway can do little harm, so the message doesn't count against it.
        waits = reading.foreign or reading.categories & SENSITIVE
        # What doesn't last is refused whatever the message says, which saves an embedding.
        together = in_context(alone, message) if reading.durable and is_short(message) else alone
        together = max(alone, together) if waits else together
        vouched = alone == best and not is_hedged(fold(text))
        weighed.append(round(together if vouched else min(alone, together), 2))
    return weighed
