"""What two statements share and where they differ, as numbers for the classifier."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from memory.language.change.claims import Claim
from memory.language.change.concepts import LIGHT, concept_set, rival_choices

Embed: TypeAlias = Callable[[str], NDArray[np.float32]]

_MANY_VALUED = concept_set("like speak allergy play learn know visit collect afraid read watch listen grow")
_MOST_WORDS = 4
_SAME_ROOT = 5
_SYNONYM_FROM = 0.8


@dataclass(frozen=True)
class Pair:
    old: Claim
    new: Claim
    embed: Embed

    def likeness(self, first: str, second: str) -> float:
        return float(self.embed(first) @ self.embed(second))

    @cached_property
    def cosine(self) -> float:
        return self.likeness(self.old.text, self.new.text)

    @cached_property
    def shared(self) -> frozenset[str]:
        return self.old.concepts & self.new.concepts

    @cached_property
    def dropped(self) -> list[str]:
        """The words that only the older one has."""
        return [word for concept, word in self.old.words.items() if concept not in self.shared]

    @cached_property
    def gained(self) -> list[str]:
        return [word for concept, word in self.new.words.items() if concept not in self.shared]

    @cached_property
    def unexplained(self) -> tuple[list[str], list[str]]:
        """For each side, the telling words for which the other has no form, part or synonym."""

        def lacking(claim: Claim, other: Claim) -> list[str]:
            own = [word for idea, word in claim.words.items() if idea not in self.shared | LIGHT]
            theirs = [word for idea, word in other.words.items() if idea not in self.shared]
            matched = [word for word in own[:_MOST_WORDS] if any(self._akin(word, each) for each in theirs)]
            return [word for word in own if word not in matched]

        return lacking(self.old, self.new), lacking(self.new, self.old)

    def _akin(self, word: str, other: str) -> bool:
        same_root = len(word) >= _SAME_ROOT and word[:_SAME_ROOT] == other[:_SAME_ROOT]
        return self.likeness(word, other) >= (_SYNONYM_FROM - 0.25 if same_root else _SYNONYM_FROM)

    @cached_property
    def rivals(self) -> frozenset[str]:
        return rival_choices(self.old.concepts, self.new.concepts)

    @cached_property
    def attributes(self) -> list[str]:
        """Those that both state of the same subject."""
        alike = self.old.subject == self.new.subject
        return [name for name in self.old.settings if alike and name in self.new.settings]

    @property
    def other_occasions(self) -> bool:
        return bool(self.old.occasions - self.new.concepts and self.new.occasions - self.old.concepts)

    @property
    def same_frame(self) -> bool:
        """Whether they open with the same two words, as two items of one list do."""
        return self.old.text.lower().split()[:2] == self.new.text.lower().split()[:2]

    @cached_property
    def supports(self) -> list[float]:
        """For each word that only one has, how near the other statement comes to saying it."""
        sides = ((self.dropped, self.new), (self.gained, self.old))
        return [self.likeness(word, other.text) for words, other in sides for word in words[:_MOST_WORDS]]


def features(pair: Pair) -> dict[str, float]:
    old, new, shared = pair.old, pair.new, pair.shared
    sizes = sorted((len(old.words) or 1, len(new.words) or 1))
    swapped = bool(pair.dropped and pair.gained)
    differing = [name for name in pair.attributes if old.settings[name].value != new.settings[name].value]
    change = new.changed or new.ended
    flipped = old.denies != new.denies
    many = bool(shared & _MANY_VALUED)
    found = {
        "cosine": pair.cosine * 4,
        "cosine_high": max(pair.cosine - 0.7, 0) * 8,
        "shares_any": bool(shared - _MANY_VALUED),
        "covers_shorter": len(shared) / sizes[0],
        "covers_longer": len(shared) / sizes[1],
        "covers_old": not pair.dropped,
        "all_explained": bool(shared) and not any(pair.unexplained),
        "both_unexplained": all(pair.unexplained),
        "swapped": swapped,
        "swap_likeness": swapped and pair.likeness(" ".join(pair.dropped), " ".join(pair.gained)) * 3,
        "least_support": min(pair.supports, default=0.6) * 4,
        "same_frame": pair.same_frame,
        "same_frame_swapped": pair.same_frame and swapped,
        "many_valued": many and swapped,
        "prefers": "prefer" in shared and swapped,
        "name_shared": bool(shared & (old.names | new.names | old.numbers)),
        "names_differ": bool(old.names - shared and new.names - shared),
        "name_unmatched": bool((old.names | new.names | old.numbers | new.numbers) - shared),
        "numbers_differ": bool(old.numbers - shared and new.numbers - shared) * (0.5 + pair.cosine),
        "rivals": bool(pair.rivals) * 1.5,
        "value_differs": bool(differing),
        "value_same": bool(pair.attributes) and not differing,
        "attributes_differ": bool(old.settings and new.settings) and not pair.attributes,
        "flipped": flipped,
        "flipped_on_shared": flipped * len(shared - _MANY_VALUED) / sizes[0] * 2,
        "both_deny": old.denies and new.denies,
        "changed": new.changed * 1.5,
        "ended": new.ended * 1.5,
        "change_nearby": change * pair.cosine * 2,
        "added": new.added * 2,
        "past": old.past or (new.past and not change),
        "both_changed": old.changed and new.changed,
        "old_event": old.event,
        "new_event": new.event,
        "ends_other": new.ended and not shared - _MANY_VALUED - {"work"},
        "instructs": swapped and pair.same_frame and old.text.split()[0] not in ("I", "i", "My", "my", "I'm"),
        "planned": new.planned and not old.planned,
        "other_occasions": pair.other_occasions * 1.5,
        "one_occasion": bool(old.occasions) != bool(new.occasions),
        "subjects_differ": old.subject != new.subject,
    }
    return {name: float(value) for name, value in found.items()}
