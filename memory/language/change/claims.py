"""The structure of one statement: whom it is about, what it says, and whether it tells of a change."""

import re
from dataclasses import dataclass

from memory.language.categories import FAMILY
from memory.language.change.attributes import Setting, settings_of
from memory.language.change.concepts import LIGHT, concept, concept_set, concepts, plainly
from memory.language.folding import CAPITAL, either, fold
from memory.language.grammar import first_person

SELF = "i"


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b{either(words)}\b")


_OPENER = re.compile(
    r"(?:(?:actually|update|correction|btw|fyi|well|oh|so|now|nowadays|these days|from now on|going forward"
    r"|please|recently|today|yesterday|(?:as of|since|last|this) \w+(?: week| month| year)?)[,:]? )*"
)
_OTHERS = either("""
    friends? colleagues? co-?workers? neighbou?rs? roommates? flatmates? dogs? cats? puppy kitten team
    manager boss parents
""")
_RELATIVE = re.compile(
    rf"(?:my|our) (?P<who>(?:[\w-]+ ){{0,2}}?(?:{FAMILY}|{_OTHERS})(?:-in-law)?)(?P<owner>'s)? (?!and i\b)"
)
_NOT_A_NAME = re.compile(
    either("""
    no always never please call keep use give answer reply respond write remember show format include explain
    avoid add be cite provide make put list skip stop start send prefer \\w+ing
    """)
)
_NAMED = re.compile(
    rf"(?P<who>{CAPITAL}[\w-]+)(?P<owner>['’]s)?(?: and| {CAPITAL}[\w-]+)? "
    r"(?:[a-z]+(?:s|ed|ly)|had|went|took|felt|made|got|can|will|found)\b"
)
_ADVERBS = _any_of("now currently just recently actually finally still officially also nowadays really")
_THIRD_PERSON = {"is": "am", "has": "have", "lives": "live", "works": "work", "drives": "drive"}

_NEGATION = _any_of(r"""
    not no never hate[sd]? dislikes? detests? loathes? despises? avoids? nor non without (?<=\w-)free
    stay_away steer_clear off.limits
""")
_ENDING = _any_of(r"""
    no_longer any_?more quit stopped stop gave_up given_up gave_away sold left(?!.hand) used_to dropped
    cancell?ed ditched died passed_away broke_up split_up got_rid_of finished abandoned retired_from outgrew
    outgrown grew_out_of got_over paid_off healed cut_out laid_off resigned(?:_from)? lost closed deleted
    recovered_from gone_off went_off came_off
""")
_CHANGE = _any_of(r"""
    now nowadays these_days switch(?:ed|ing)? moved relocated changed? started began became become instead
    again new just(?=_\w+(?:ed|ot|ght|ad)\b) recently from_now_on going_forward upgraded replaced traded
    promoted graduated turned went(?!_(?:to|on)) gone got(?=_\w+ed\b) back(?=_(?:to|in|on|at)) migrated
    transferred bought joined took_up taken_up actually lately since(?=_last) postponed pushed rescheduled
    raised(?=_(?:to|my)) increased reduced dropped_to cut down_to up_to last_(?:week|month)
    this_(?:week|month|year) retired rewrote renamed after_all accepted found_a adopted gave_birth
""")
_ADDITION = _any_of(
    "also too(?!_\\w) as_well another second additionally in_addition on_the_side besides other"
)
_PAST = _any_of(r"""
    was(?!_(?:born|raised|promoted|diagnosed)) were used_to lived(?<!have_lived) worked(?<!have_worked)
    studied played owned liked loved previous(?:ly)? former(?:ly)? as_a_(?:child|kid|teenager) years_ago
    as_a_student(?=\W*$)
    in_(?:19|20)\d\d my_(?:first|old|last|ex) visited
""")
_PLAN = _any_of(r"""
    will going_to want_to would_(?:like|love)_to plan(?:ning)?_to hope hoping thinking considering might
    maybe may(?=_[a-z]) wish dream moving next_(?:week|month|year) someday one_day
""")
_EVENT = re.compile(
    r"(?:have )?(?:\w{2,}[^e]ed|went|bought|got|took|ran|saw|met|made|paid|gave|found|won|lost|had"
    r"|left|sold)\b"
)
_OCCASION = re.compile(
    r"\b(?:(?:at|for|in|on|during|after|before|with|every) (?:the |my |a )?(?P<when>"
    + either(r"""
    work home school office weekends? weekdays? mornings? evenings? afternoons? nights? summers? winters?
    breakfast lunch dinner fun (?:mon|tues|wednes|thurs|fri|satur|sun)days? holidays? side personal bed
    """)
    + r")\b"
    r"|(?:when|whenever|if|while|for(?! (?:a living|me|now|\w+ (?:years|months)))) (?P<case>[^,.]+))"
)
_JOINED = re.compile(r"\b(?:and|but|with|because|while|who|which|where|although|plus)\b|;|[.!?] \w|, i\b")
_CAPITALISED = re.compile(rf"(?<![.!?:] )(?<!^)\b(?!I\b)(?:{CAPITAL}|[a-z]+[A-Z])[\w+#'’-]*")
# The A of "vitamin A" is no article.
_LONE_A = re.compile(r"(?<=\w )A\b")
# There may be several of any other relative.
_ONE_OF_A_KIND = concept_set(
    "i mother father wife husband partner spouse parents girlfriend boyfriend manager"
)


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    subject: str
    # The subject is a name, as in a note that someone else took.
    named: bool
    # The concept of the word that follows "I" or "we", or nothing.
    verb: str
    # Each concept in order, with its word.
    words: dict[str, str]
    names: frozenset[str]
    numbers: frozenset[str]
    settings: dict[str, Setting]
    occasions: frozenset[str]
    negated: bool
    ended: bool
    changed: bool
    added: bool
    past: bool
    planned: bool
    # It tells of something that happened, and not of how things are.
    event: bool
    # It may hold a second fact, which replacing the whole would lose.
    compound: bool

    @property
    def concepts(self) -> frozenset[str]:
        return frozenset(self.words)

    @property
    def substance(self) -> frozenset[str]:
        return self.concepts - LIGHT

    @property
    def denies(self) -> bool:
        return self.negated or self.ended

    @property
    def sure_of_subject(self) -> bool:
        return self.subject in _ONE_OF_A_KIND

    @property
    def attribute(self) -> str:
        """A code from a closed list for what the owner says of themselves, or nothing."""
        listed = (name for name, setting in self.settings.items() if setting.listed)
        return next(listed, "") if self.subject == SELF else ""


def _split(text: str, folded: str) -> tuple[str, bool, str, bool]:
    """The subject, whether it is a name, the predicate, and whether that starts with something they own."""
    if own := re.match(r"(?:i|we|my \w+ and i) ", folded):
        return SELF, False, folded[own.end() :], False
    relative = _RELATIVE.match(folded)
    if relative and not re.match(r"my (?:new )?(?:manager|boss) is (?:now )?[\w ]{2,20}\W*$", folded):
        who = " ".join(word for word in concepts(relative["who"]) if word != "new")
        return who, False, folded[relative.end() :], bool(relative["owner"])
    if own := re.match(r"(?:my|our|the) (?:new )?", folded):
        return SELF, False, folded[own.end() :], True
    named = _NAMED.match(text)
    if (
        named
        and not _NOT_A_NAME.fullmatch(named["who"].lower())
        and not re.search(r"\b(?:i|me|my)\b", folded)
    ):
        return concept(fold(named["who"])), True, folded.partition(" ")[2], bool(named["owner"])
    return SELF, False, folded, False


def _occasions(folded: str) -> frozenset[str]:
    return frozenset(
        word for match in _OCCASION.finditer(folded) for word in concepts(match["when"] or match["case"])
    )


def claim_of(text: str) -> Claim:
    whole = plainly(first_person(fold(_LONE_A.sub("letter-a", text))))
    opener = _OPENER.match(whole)
    folded = whole[opener.end() :] if opener else whole
    subject, named, predicate, owned = _split(text, folded)
    verb, space, rest = " ".join(_ADVERBS.sub("", predicate).split()).partition(" ")
    predicate = (verb if owned else _THIRD_PERSON.get(verb, verb)) + space + rest
    words = concepts(folded)
    capitalised = concepts(fold(" ".join(_CAPITALISED.findall(text))))
    negated = bool(_NEGATION.search(folded))
    return Claim(
        text=text,
        subject=subject,
        named=named,
        verb=concept(verb) if re.match(r"(?:i|we) ", folded) else "",
        words=words,
        names=frozenset(capitalised.keys() & words.keys()),
        numbers=frozenset(word for word in words if re.search(r"\d|^\W", word)),
        settings={setting.attribute: setting for setting in settings_of(predicate, owned=owned)},
        occasions=_occasions(folded),
        negated=negated,
        ended=bool(_ENDING.search(folded)),
        changed=bool(_CHANGE.search(whole)),
        added=bool(_ADDITION.search(folded)),
        past=bool(_PAST.search(folded)),
        planned=bool(_PLAN.search(folded)),
        event=bool(_EVENT.match(predicate)),
        compound=bool(_JOINED.search(predicate)),
    )


def without_ending(claim: Claim) -> frozenset[str]:
    """The concepts of what a statement denies or says is over."""
    return frozenset(concepts(_ENDING.sub(" ", first_person(fold(claim.text)))))
