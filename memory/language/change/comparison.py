"""How a newer statement bears on an older one.

Only rules on structure can say that one replaces the other. The classifier raises doubts, and merges
rewordings in which the rules find no difference of subject, name, number, time or sign.
"""

import math
import re
from enum import Enum, auto

from memory.language.categories import everyday_category
from memory.language.change.attributes import REGIONS, Setting
from memory.language.change.claims import Claim, without_ending
from memory.language.change.classifier import odds
from memory.language.change.concepts import LIGHT, concept_set, concepts
from memory.language.change.features import Embed, Pair
from memory.language.change.verbs import are_two_deeds, may_be_two_deeds
from memory.language.folding import fold

# A longer text holds many facts, and no one of them decides about the whole.
MAX_CHARS = 400
UNRELATED_BELOW = 0.15
ALIKE_FROM = 0.5
DOUBT_FROM = 0.4
PERSON_FROM = 0.07
MOST_UNEXPLAINED = 3
LONGEST_INSTRUCTION = 12

# The rules are written for English, and folding drops marks that are letters in other scripts.
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1dff\u2e80-\ud7ff]")
_OWN_VOICE = re.compile(r"(?i)^(?:the )?user\b|\b(?:i|im|me|my|we|our|you|your)\b")
_DIRECTED = re.compile(
    r"(?i)\b(?:to|over|than|from|instead|before|after|but|for|into)\b|, not |'s \w+ (?!is)"
)
_COMPARES = re.compile(r"(?i)\b(?:prefer|rather|than|instead|not)\b")
_NUMBERED = re.compile(
    r"(?i)(?:#|\b(?:number|no\.|item|note|fact|memory|entry) )\d|[a-z]{3}[-_]?\d+\b|^(?!i'?m )\w{2,} \d"
    r"|(?-i:\b(?!(?:size|level|grade|version|year|around|about|until|are|was|only|now)\b)[a-z]{3,}) \d+"
    r"(?:\.?$| (?:is|was|has|in|on|for)\b)"
)
# Each ties a person to a thing in its own way: living in Leeds isn't loving it.
_TIES = concept_set("live like work study born raised visit play watch speak learn teach read write buy")
_OWNED = concept_set("dog cat car phone laptop mother father music food")
_OF_ONESELF = re.compile(r"(?i)(?:i|we|my)\b")
_FEELINGS = concept_set("like prefer")
_HOME_VERBS = concept_set("live moved relocated")
_NAMES = ("manager", "employer")
_WHEN = concept_set("last week month year ago yesterday today finally now since")
_IMPLIED = concept_set("like eat drink play take work")
_LIMITS = concept_set(
    "sometimes rarely seldom occasionally only except before after need teach half ex allergy afraid"
)
_PLACES = ("city", "Paris", "Ohio", "Nairobi", "Osaka", "Utrecht", "Brazil", "Leeds", "Krakow")
_PEOPLE = ("John", "Maria", "Mr Smith", "Ahmed", "Priya", "the author", "Rex")
_NOT_PLACES = ("software", "Linux", "Python", "Google", "marketing", "night shifts", "Android", "Slack app")


class Relation(Enum):
    UNRELATED = auto()  # both can stand
    SAME = auto()
    REPLACES = auto()
    MAYBE_SAME = auto()
    MAYBE_REPLACES = auto()


def compare(old: Claim, new: Claim, embed: Embed, *, thorough: bool = True) -> Relation:
    """Without `thorough` only the rules are asked, which seldom needs an embedding."""
    if max(len(old.text), len(new.text)) > MAX_CHARS or not (old.words and new.words):
        return Relation.UNRELATED
    if _OTHER_SCRIPT.search(old.text + new.text):
        return Relation.UNRELATED
    pair = Pair(old, new, embed)
    if not _same_people(pair):
        return Relation.UNRELATED
    ruled = _by_concepts(pair) or _by_attribute(pair) or _by_ending(pair) or _by_choice(pair)
    if ruled == Relation.REPLACES and not _is_clear(pair):
        return Relation.MAYBE_REPLACES
    if ruled:
        return ruled
    if not thorough or _are_notes_on_others(pair) or _is_series(pair) or _tells_of_earlier(pair):
        return Relation.UNRELATED
    return _by_classifier(pair) if pair.rivals or pair.cosine >= UNRELATED_BELOW else Relation.UNRELATED


def _same_people(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    if old.subject == new.subject:
        return True
    # "My dog is called Rex" and "I have a dog named Rex" start from different ends.
    relatives = [claim for claim in (old, new) if claim.subject != "i"]
    return len(relatives) == 1 and bool(
        pair.shared & (set(relatives[0].subject.split()) | relatives[0].names | relatives[0].numbers)
    )


def _is_clear(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    return (
        old.subject == new.subject
        and (old.sure_of_subject or new.changed or new.ended)
        and not (old.compound or old.past or old.planned or new.planned or new.added or old.named)
        and not (new.past and not new.ended)
        and not new.occasions - old.concepts - _WHEN - ({"work"} if new.changed else set())
    )


def _same_order(pair: Pair) -> bool:
    """Word order is free, except where it tells who does what to whom, or what is put above what."""
    old, new = pair.old, pair.new
    kinds = [old.names | new.names | {claim.subject for claim in (old, new) if claim.named}, old.numbers]
    if _DIRECTED.search(old.text) and _DIRECTED.search(new.text):
        kinds.append(pair.shared - _FEELINGS)
    return all(
        [word for word in old.words if word in marked] == [word for word in new.words if word in marked]
        for marked in (kind & pair.shared for kind in kinds)
    )


def _same_prepositions(pair: Pair) -> bool:
    """False if they differ in just one, and it may matter: "I run to work" and "I run at work"."""
    first, second = (claim.text.lower().rstrip(".").split() for claim in (pair.old, pair.new))
    swaps = [{one, other} for one, other in zip(first, second, strict=False) if one != other]
    telling = {"from", "to", "with", "by", "on", "as", "in", "at", "for", "his", "her", "my", "their", "your"}
    return not (
        len(first) == len(second) and len(swaps) == 1 and swaps[0] <= telling and swaps[0] != {"at", "for"}
    )


def _same_stance(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    return (old.denies, old.past, old.planned) == (new.denies, new.past, new.planned) and not new.added


def _by_concepts(pair: Pair) -> Relation | None:
    if pair.dropped or pair.gained:
        return None
    if not _same_order(pair):
        return Relation.MAYBE_REPLACES if _COMPARES.search(pair.new.text) else Relation.UNRELATED
    if _same_stance(pair) and _same_prepositions(pair):
        return Relation.SAME
    return Relation.REPLACES if pair.old.denies != pair.new.denies and not pair.old.past else None


def _by_attribute(pair: Pair) -> Relation | None:
    old, new = pair.old, pair.new
    if old.past or old.negated or old.ended:
        return None
    differing = [name for name in pair.attributes if not old.settings[name].value & new.settings[name].value]
    differing += [name for name in pair.attributes if _other_number(old.settings[name], new.settings[name])]
    if not differing:
        return Relation.SAME if _is_same_home(pair) else None
    before, after = old.settings[differing[0]], new.settings[differing[0]]
    if new.added or pair.other_occasions:
        return Relation.MAYBE_REPLACES if new.changed and not new.added else Relation.UNRELATED
    if before.attribute == "home":
        return _by_home(pair, before, after)
    if not (before.single and after.single) or (
        before.attribute in _NAMES and not _are_exact(pair, before, after)
    ):
        # Two names or two numbers for one thing are worth a question. Two adjectives are not.
        asks = _are_exact(pair, before, after) or (before.listed and not old.names)
        return Relation.MAYBE_REPLACES if asks and not old.named and not _is_series(pair) else None
    # People do have two trades, and one job has many descriptions.
    if before.attribute == "occupation" and not new.changed:
        return Relation.MAYBE_REPLACES
    # "My name is hard to spell" describes the name, and gives no other.
    if _is_exact(old, before) and not _is_exact(new, after) and not new.changed:
        return Relation.MAYBE_REPLACES
    return Relation.REPLACES


def _is_same_home(pair: Pair) -> bool:
    """ "I live in Oslo" adds nothing to "I moved to Oslo"."""
    old, new = pair.old, pair.new
    return (
        pair.attributes == ["home"]
        and old.settings["home"].value == new.settings["home"].value
        and old.concepts ^ new.concepts <= _HOME_VERBS
        and _same_stance(pair)
    )


def _other_number(before: Setting, after: Setting) -> bool:
    return all(
        any(map(str.isdigit, "".join(words)))
        for words in (before.value - after.value, after.value - before.value)
    )


def _are_exact(pair: Pair, before: Setting, after: Setting) -> bool:
    return _is_exact(pair.old, before) and _is_exact(pair.new, after)


def _is_exact(claim: Claim, setting: Setting) -> bool:
    return bool(setting.value & (claim.names | claim.numbers))


def _is_accented_name(claim: Claim, setting: Setting) -> bool:
    """The embedding knows few such towns, but products hardly ever have such names."""
    accented = " ".join(word for word in re.findall(r"\w+", claim.text) if not word.isascii())
    return bool(setting.value & claim.names & concepts(fold(accented)).keys())


def _by_home(pair: Pair, before: Setting, after: Setting) -> Relation:
    if bool(before.value & REGIONS) != bool(after.value & REGIONS):
        # The town may lie in that country.
        return Relation.MAYBE_REPLACES if pair.new.changed else Relation.UNRELATED
    for claim, setting in ((pair.old, before), (pair.new, after)):
        # One also moves to Linux, and lives in fear.
        if "liv" not in claim.concepts and everyday_category(setting.wording) == "technology":
            return Relation.UNRELATED
        if _is_accented_name(claim, setting):
            continue
        if "liv" not in claim.concepts or not setting.value & claim.names:
            place, other = (
                max(pair.likeness(setting.wording, word) for word in words)
                for words in (_PLACES, _NOT_PLACES)
            )
            if place < other:
                return Relation.MAYBE_REPLACES if other - place < 0.15 else Relation.UNRELATED
    return Relation.REPLACES


def sounds_like_a_person(name: str, embed: Embed) -> bool:
    """More than like a place. Only a guess, so fit for deciding whether to ask."""
    person, place = (max(float(embed(name) @ embed(word)) for word in words) for words in (_PEOPLE, _PLACES))
    return person - place > PERSON_FROM


def _by_ending(pair: Pair) -> Relation | None:
    """The newer one says that just this is over: "I quit smoking" after "I smoke"."""
    old, new = pair.old, pair.new
    if not new.ended or old.denies or old.past or old.subject != new.subject:
        return None
    over = without_ending(new) - _WHEN
    if over and over - _IMPLIED == old.concepts - _IMPLIED and not (new.negated and "never" in new.text):
        return Relation.REPLACES if over <= old.concepts else Relation.MAYBE_REPLACES
    return None


def _by_choice(pair: Pair) -> Relation | None:
    """The same words but for a choice that excludes the earlier one: "I prefer tabs", then spaces."""
    old, new = pair.old, pair.new
    if not pair.rivals or old.concepts ^ new.concepts != pair.rivals or old.denies or new.denies:
        return None
    if pair.shared & {"prefer", "answer"} and not pair.other_occasions and not new.added:
        return Relation.REPLACES
    return None


def _are_notes_on_others(pair: Pair) -> bool:
    """The classifier knows only what people say of themselves, and their short instructions."""
    claims = (pair.old, pair.new)
    if any(_OWN_VOICE.search(claim.text) and not claim.named for claim in claims):
        return False
    return any(claim.named or len(claim.text.split()) > LONGEST_INSTRUCTION for claim in claims)


def _tells_of_earlier(pair: Pair) -> bool:
    """ "I used to live in Darwin" takes nothing away from "I live in Perth"."""
    return "used to" in pair.new.text and not pair.new.compound and bool(pair.old.names - pair.shared)


def _is_series(pair: Pair) -> bool:
    """Numbered items of a list, such as "Invoice 12 is paid" and "Invoice 13 is paid"."""
    return not pair.new.changed and all(
        claim.numbers - pair.shared and _NUMBERED.search(claim.text) for claim in (pair.old, pair.new)
    )


def _may_merge(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    names = old.names | new.names
    # Naming the country as well as the town changes nothing.
    exact = names - (REGIONS if names & pair.shared else set()) | old.numbers | new.numbers | _LIMITS
    dropped, gained = old.concepts - pair.shared, new.concepts - pair.shared
    return (
        _same_stance(pair)
        and _same_order(pair)
        and _same_prepositions(pair)
        and not (dropped | gained) & exact
        and not (
            pair.rivals or (dropped & _TIES and gained & _TIES) or (dropped & _OWNED and gained & _OWNED)
        )
        and not (_TIES & {*list(old.words)[:1], *list(new.words)[:1]} - pair.shared and _one_only_has(pair))
        and not any(_likes_only(one, other) for one, other in ((old, new), (new, old)))
        and all(claim.occasions & pair.shared for claim in (old, new) if claim.occasions - LIGHT)
        and not pair.other_occasions
        and not may_be_two_deeds(pair)
        and (old.event == new.event or not any(pair.unexplained))
    )


def _one_only_has(pair: Pair) -> bool:
    """Working with children isn't having them."""
    having = [claim for claim in (pair.old, pair.new) if re.match(r"(?i)i (?:have|own) ", claim.text)]
    return len(having) == 1 and having[0].concepts <= pair.shared


def _likes_only(one: Claim, other: Claim) -> bool:
    """Liking or wanting a dog isn't having one, but "I like short answers" says "Keep answers short"."""
    liked = "lik" in one.concepts and not other.concepts & _FEELINGS
    return (liked or "want" in one.concepts - other.concepts) and bool(_OF_ONESELF.match(other.text))


def _odds_needed(pair: Pair) -> float:
    """The more that only one of them says, the surer the classifier has to be."""
    dropped, gained = pair.unexplained
    # One word put in the place of another makes a second item of a list, however alike the two words are.
    in_one_frame = _shape(pair.old.text, pair.dropped) == _shape(pair.new.text, pair.gained)
    if not dropped and not gained:
        if in_one_frame and (pair.old.concepts ^ pair.new.concepts) - _IMPLIED - _FEELINGS:
            return 0.85
        return 0.18 if pair.shared - LIGHT else 0.5
    if in_one_frame or len(dropped) + len(gained) > MOST_UNEXPLAINED:
        return math.inf
    return 0.65 if dropped and gained else 0.5


def _shape(text: str, own_words: list[str]) -> list[str]:
    """The words that are left without those that the other statement lacks."""
    return [
        word for word in re.findall(r"[\w'+#-]+", text.lower()) if word not in (*own_words, "a", "an", "the")
    ]


def _by_classifier(pair: Pair) -> Relation:
    chances = odds(pair)
    if are_two_deeds(pair):
        return Relation.MAYBE_REPLACES if chances.update >= DOUBT_FROM else Relation.UNRELATED
    if chances.duplicate >= _odds_needed(pair) and _may_merge(pair):
        return Relation.SAME
    if chances.update >= DOUBT_FROM:
        return Relation.MAYBE_REPLACES
    return Relation.MAYBE_SAME if chances.duplicate >= ALIKE_FROM else Relation.UNRELATED
