"""Two statements that differ only in their verb. Embeddings rate "rent a flat" and "own a flat" as one."""

from memory.language.change.concepts import LIGHT, concept_set
from memory.language.change.features import Pair

# They take their meaning from what follows.
_VAGUE = concept_set("am are have do go get got use keep make take follow suffer prefer")
_INTERCHANGEABLE = [
    concept_set(verbs)
    for verbs in (
        "like prefer choose pick book favor want need",
        "like prefer eat drink consume stick",
        "like prefer listen watch follow support read",
        "work code program write develop build run",
        "own run manage lead head",
        "own drive ride",
        "commute travel ride bike",
        "play practice practise train",
        "live stay",
        "come raised hail",
        "speak know",
        "wear need",
        "learn attend",
    )
]


def _only_verbs_differ(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    return (
        bool(old.verb and new.verb and pair.shared)
        and old.verb != new.verb
        and not (old.ended or new.ended)
        and not {old.verb, new.verb} & pair.shared
        and old.concepts ^ new.concepts <= {old.verb, new.verb}
    )


def are_two_deeds(pair: Pair) -> bool:
    """ "I live in Leeds" and "I row for Leeds" share only the town."""
    verbs = {pair.old.verb, pair.new.verb}
    return (
        _only_verbs_differ(pair)
        and not verbs & _VAGUE
        and not any(verbs <= group for group in _INTERCHANGEABLE)
    )


def may_be_two_deeds(pair: Pair) -> bool:
    """ "I foster cats" may say more than "I have a cat", and speaking German isn't being German."""
    verbs = {pair.old.verb, pair.new.verb}
    telling = verbs - _VAGUE - LIGHT or verbs == concept_set("am speak")
    return _only_verbs_differ(pair) and bool(verbs & _VAGUE and telling)
