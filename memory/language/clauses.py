"""Cut a sentence into clauses of one fact each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memory.language.categories import FAMILY, OCCUPATIONS
from memory.language.directives import COMMANDS
from memory.language.folding import Span, either

_FLAGS = re.IGNORECASE
_SENTENCE_END = re.compile(
    r"(?=[.!?\n;\uff01\uff1f\u061f\u0964])(?:(?<!\bdr)(?<!\bmr)(?<!\bmrs)(?<!\bst)(?<!\bvs)"
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bu\.s)(?<!\bph\.d)"
    r"(?<![.!?])[.!?]++(?=\s|$|(?-i:I\b|My\b))|(?<=[^\0-\u2e7f])\.|;(?!dr\b)|[\n\uff01\uff1f\u061f\u0964])",
    _FLAGS,
)
_NAMES_IT = re.compile(r" (?:his|her|its|their) names? (?:is|are) ", _FLAGS)
_SELF = r"(?:i(?:'?m|'?ve|'d|'ll)?|we(?:'re|'ve)?)(?![\w'/.-])"
_AUXILIARY = either("is are was were has have had does do can will isn'?t doesn'?t won'?t can'?t")
_OWNED = (
    rf"(?:my|our) (?:name'?s\b|(?:(?!(?:and|but|i|who|that|which"
    rf"|to)\b)[\w'-]{{1,25}} ){{1,4}}?(?:{_AUXILIARY}|and i"
    r"|(?:live|work|love|like|hate|use|go|goe|play|need|prefer|run|start|turn|say|think|take|keep|eat"
    r"|speak|teache|own)s|\w{2,20}ed|got|said)\b)"
)
_REQUEST = either(r"""
    (?:can|could|would|will|do|should|did|are)_(?:you|u|i|we)\b (?:is|are)_(?:there|it|that|this)\b
    please\b pls\b plz\b thanks\b any_(?:\w+_)?(?:ideas?|tips|suggestions?|advice|rec\w+|thoughts)\b
    what(?:'?s)?\b how\b which_(?:\w+_){1,2}(?:should|would|do|is|are|can|will)\b
    (?:where|when|why)(?:'s|_(?:can|should|do|does|is|are|would))\b who_(?:can|should|do|would)\b
    (?:give|tell|show|help|find|get)_me\b
    (?:recommend|suggest)\b
""")
_OTHER_SUBJECT = (
    rf"(?:(?:it|that|he|she|they|there|you)(?:'s|'re| {_AUXILIARY}| \w{{2,15}}(?:s|ed))|its"
    rf"|the (?:\w{{1,20}} ){{1,2}}{_AUXILIARY}|this {_AUXILIARY}"
    rf"|(?:half|most|none|some|one) (?:of )?(?:my|our|the) \w{{1,20}} (?:{_AUXILIARY}|\w{{2,15}}ed))\b"
    r"(?! (?:called|named|\d))"
)
_SURE_PREDICATE = either(r"""
    am (?:do_not|don'?t|can'?t|cannot|never|always|usually|rarely)_\w+ live_(?:in|with|near|alone|on)
    work_(?:at|as|for|in|from|on|remotely|nights|part|full) have_(?:an?|two|three|four|no|\d+|been|to)
    have(?=_\w) moved_to grew_up speak prefer hate love_\w+ own_an? was_\w+ (?:need|want)_\w+ would_\w+
""")
_LIKELY_PREDICATE = either(
    """
    like enjoy use drive play teach study eat drink take run own avoid cycle commute manage
    volunteer go got started bought studied
    """
)
_TRAIT = either(rf"""
    allergic vegetarian vegan diabetic pregnant married single divorced retired lactose based_in from_\w+
    originally fluent gay (?:an?)_(?:\w+_)?(?:{OCCUPATIONS}|{FAMILY}|student|fan|vegan|vegetarian)
    \d\d_years_old (?:looking|trying|wondering|learning|training|planning|living|working)
""")
_JOINT = (
    r"(?P<joint>(?: ?[,:(\u2014] ?| -{1,2} |\) ?| )"
    r"(?P<conjunction>(?:(?:and|but|so|because|cause|cuz|bc|since|as|although|though|yet|plus|also"
    r"|then|btw|&|even though|given(?: that)?|now that|considering(?: that)?|seeing as|(?:keeping"
    r"|bearing) in mind(?: that)?|knowing(?: that)?),? ){1,3})?)"
)
_BOUNDARY = re.compile(
    rf"{_JOINT}(?=(?P<self>{_SELF})|(?P<owned>{_OWNED})|(?P<request>{_REQUEST})|(?P<other>{_OTHER_SUBJECT})"
    rf"|(?P<remember>remember\b|don'?t forget|keep in mind|note that)"
    rf"|(?P<standing>from now on|going forward|(?:always|never|don'?t) {COMMANDS}\b|call me\b)"
    rf"|(?:(?:also|still|now|currently|really|just|recently|only"
    rf"|mostly) )?(?:(?P<sure>{_SURE_PREDICATE}\b)|(?P<likely>{_LIKELY_PREDICATE} \w))"
    rf"|(?P<trait>{_TRAIT}\b)|(?P<command>{COMMANDS} \w)|(?P<time>(?:today|tonight|yesterday|tomorrow"
    rf"|right now|last \w+|next \w+|on \w+s|now),? {_SELF}))",
    _FLAGS,
)
_TIME = either(r"""
    today tonight yesterday tomorrow now right_now currently recently lately usually normally sometimes
    often nowadays these_days
    (?:last|next|this|every|each|most)_(?!is\b)\w+(?:_(?:morning|evening|night|week\w*))?
    as_a_(?:general_)?rule (?:\w+_){1,4}ago
    (?:on|at|in|for|since|until|during|after|before|back_in|as_of|from|outside)_(?:[\w']+_){0,3}[\w']+
""")
# Openings that belong to the clause after them.
OPENING = re.compile(
    rf"{_TIME}|(?:when|whenever|if|unless|(?:every|each) time|any ?time|after|before|while"
    rf"|ever since) [^,]{{1,100}}|going forward|politically(?: speaking)?",
    _FLAGS,
)
_FROM_NOW_ON = re.compile(
    r"^(?:from now on|going forward|in (?:the )?future),? (?=when|if|any|every)", _FLAGS
)
_FILLER = re.compile(
    r"(?:[\W_]*+(?:\d{1,2}[.)] )?"
    + either(r"""
    hi hello hey there(?=,) ok okay so well oh also and but plus btw by_the_way fyi actually anyway
    anyways honestly basically yes yeah yep no(?=,) nope um+ uh+ hm+ lol haha thanks thank_you sorry(?=,)
    tbh personally unfortunately luckily sadly for_context for_background for_the_record just_so_you_know
    just_fyi as_you_know as_i_(?:said|mentioned) heads_up fun_fact ps correction update
    note(?=:_(?!i\b|my\b)) since(?=_(?:i|my|we)\b) because given_that given(?=_i) considering as(?=_i\b)
    although though now_that i_(?:should|forgot_to)_mention(?:_that)? did_i_mention(?:_that)?
    (?:(?:one|another)_thing_|something_)?you_should_know(?:_about_me)?(?:_is)?(?:_that)?
    i_(?:want|need)_you_to_know(?:_that)? (?:the_)?thing_is it'?s_worth_(?:noting|mentioning)_that
    to_be_(?:honest|clear) good_(?:morning|evening)
    """)
    + r"(?![\w'-])){0,8}[^\w\[$\"]*+",
    _FLAGS,
)
_TAIL = re.compile(
    r"(?:[\s,:(.!?\u2014\U0001f300-\U0001faff\u2600-\u27bf*-]|\b(?:btw|by the way|lol|haha|tho|though"
    r"|fyi|thanks|please|pls|and|but|so|ok|okay"
    r"|if that (?:helps|matters)|you know)\b){1,12}$",
    _FLAGS,
)
_LEADS_ON = re.compile(
    r"\b"
    + either(r"""
    that what when whenever where why how which who if whether while until unless before after than like
    once time think thought know knew guess hope said says say told tell me believe sure mean wish feel
    can could should would do did does am will may shall have is was are to for with about of and or as
    everything something anything things all way thinks forget remember saying stating claiming explaining
    always never just only you found_out glad happy
    assume assuming pretending because heard read noticed realised realized maybe
    (?:the|every|any)(?:_\w+){1,2}
    """)
    + "$",
    _FLAGS,
)
_RUN_ON = re.compile(
    r"(?-i:i|im|i'm|ive)\b|i(?:'?m| am| live| work| prefer| don'?t| have an?)\b|my name"
    r"|(?-i:my) \w+(?: \w+)? is\b"
    r"|(?:can|could) (?:you|u)\b|what(?:'?s| should| are| is| can| do| would)\b|how (?:do|can|should"
    r"|much|many)\b|any \w|where (?:can|should)"
    r"|(?:give|tell|show|help) me\b|recommend\b|suggest\b|please\b|pls\b|remember\b",
    _FLAGS,
)
_REPORTS = re.compile(
    r"\b(?:said|says|claims?|claimed|thinks|told (?:me|him|her|them)|lied|not true|dreamt|dreamed)\b", _FLAGS
)
_STARTS_SELF = re.compile(rf"(?:(?:{_TIME}),? )?(?P<who>i|we)(?P<be>'?m| am|'re| are)?(?:'?ve|'d)?\b", _FLAGS)
_STATES = re.compile(rf"{_STARTS_SELF.pattern}|(?:my|our|as an?) |(?:remember|note) that ", _FLAGS)
_GOVERNS = re.compile(r"\b(?:to|not|never|can|who|that|when)\b|n'?t\b", _FLAGS)
_WISHES = re.compile(
    r"\b(?:(?:want|like|love|hope|hoping|plan\w*|going|used|need|trying) to|will|would|might|could"
    r"|wanna)\b|'ll|'d",
    _FLAGS,
)
_LOOK_BACK = 200


@dataclass(frozen=True)
class Clause:
    start: int
    end: int
    subject: str = ""
    """Words to put in front, where the clause shares the subject of the one before."""
    reordered: str = ""
    """The whole fact, where its words must change places: "I sell candles" for "the candles I sell"."""


def sentences(view: str, start: int, end: int) -> Iterator[Span]:
    """Each sentence with its closing marks."""
    for mark in _SENTENCE_END.finditer(view, start, end):
        if not _NAMES_IT.match(view, mark.end(), end):
            yield start, mark.end()
            start = mark.end()
    if start < end:
        yield start, end


def past_filler(view: str, start: int, end: int) -> int:
    filler = _FILLER.match(view, start, end)
    return filler.end() if filler else start


def before_tail(view: str, start: int, end: int) -> int:
    tail = _TAIL.search(view, max(start, end - 40), end)
    end = tail.start() if tail else end
    closing = view.find(")", start, end)
    return closing if closing > start and "(" not in view[start:closing] else end


def _shared_subject(so_far: str, subject: str, boundary: re.Match[str]) -> str | None:
    """The "I " for "...and live in Lisbon", or None where the words go on with the same fact."""
    owner = _STARTS_SELF.match(subject + so_far)
    if not owner or (boundary["conjunction"] or ",").split()[0].lower() not in (
        "and",
        "but",
        "&",
        ",",
        "also",
    ):
        return None
    who = "I" if owner["who"] in "iI" else "We"
    if boundary["trait"]:
        negated = re.search(r"(?i)\bnot\b", so_far)
        return f"{who}'m " if owner["be"] and who == "I" and not negated else None
    if boundary["likely"] and (_GOVERNS.search(so_far) or not boundary["conjunction"]):
        return None
    # "I want to quit and live in Bali" is one wish, and no fact about Bali.
    return None if _WISHES.search(so_far) else f"{who} "


def _runs_on(so_far: str, subject: str, boundary: re.Match[str]) -> bool:
    """Whether a new clause starts with no mark or conjunction: "im a nurse i work nights"."""
    if not boundary["self"] and not boundary["owned"] and not _STATES.match(subject + so_far):
        return False
    starts = _RUN_ON.match(boundary.string, boundary.end())
    return bool(starts) and " " in so_far and not _LEADS_ON.search(so_far[-60:])


def _is_bound(so_far: str, subject: str, boundary: re.Match[str]) -> bool:
    """Whether what looks like a new clause depends on the one before."""
    conjunction = (boundary["conjunction"] or "").lower()
    if _REPORTS.search(so_far) and not boundary["request"] and not conjunction.startswith("but"):
        return True
    if not boundary["self"]:
        return False
    if conjunction == "so ":  # "Rewrite this so I sound polite" states an aim.
        return not _STATES.match(subject + so_far) and bool(
            re.match(rf"(?i)(?:\w+ you )?{COMMANDS} ", so_far)
        )
    if conjunction == "and ":  # "My wife and I"
        return bool(re.fullmatch(r"(?i)(?:my|our)(?: \S+){1,2}", so_far))
    if conjunction in ("since ", "as ") and "," not in boundary["joint"]:  # "since I was ten"
        dates = re.match(
            r"(?i)i (?:was|were|\w+ed|can)\b", boundary.string[boundary.end() : boundary.end() + 30]
        )
        return bool(dates or re.search(r"(?i)\b(?:as \w+|ever)$", so_far))
    return False


def _qualifies(conjunction: str, boundary: re.Match[str]) -> bool:
    """ "Point out problems but don't rewrite it" is one order, and neither half says what it does."""
    rest = boundary.string[boundary.end() : boundary.end() + 60]
    return conjunction.startswith("but") or bool(re.match(r"(?i)[^.,!?\n]*\b(?:it|its|them)\b", rest))


def _cut(so_far: str, subject: str, boundary: re.Match[str]) -> str | None:
    """None if the clause goes on past this boundary, else the subject that the next one borrows."""
    conjunction = (boundary["conjunction"] or "").lower()
    marked = boundary["joint"] != " "
    if OPENING.fullmatch(_FROM_NOW_ON.sub("", so_far)) and not (conjunction and "then" not in conjunction):
        return None
    if conjunction == "as though ":
        return None
    # "I moved here and don't speak German" goes on about the user. "..., don't use jargon" does not.
    habit = (boundary["standing"] or "").lower().startswith(("always", "never", "don"))
    if habit and conjunction.startswith(("and", "but")) and _STARTS_SELF.match(subject + so_far):
        return _shared_subject(so_far, subject, boundary)
    if habit and not _STATES.match(subject + so_far) and _qualifies(conjunction, boundary):
        return None
    if boundary["sure"] or boundary["likely"] or boundary["trait"]:
        if conjunction == "so " and not boundary["trait"] and _STATES.match(subject + so_far):
            return ""  # "I'm dyslexic, so use short words" turns to the assistant.
        return _shared_subject(so_far, subject, boundary) if marked else None
    if boundary["command"]:
        states = _STATES.match(subject + so_far)
        listed = conjunction.startswith("and") or (not conjunction and re.search(r"(?i)\bto [a-z]+$", so_far))
        return "" if marked and states and not listed else None
    if not marked:
        return "" if _runs_on(so_far, subject, boundary) else None
    return None if _is_bound(so_far, subject, boundary) else ""


def clauses(view: str, start: int, end: int) -> Iterator[Clause]:
    """The clauses of one sentence, without the filler before and after each."""
    start, subject = past_filler(view, start, end), ""
    for boundary in _BOUNDARY.finditer(view, start, end):
        if boundary.start() <= start:
            continue
        borrowed = _cut(view[start : min(boundary.start(), start + _LOOK_BACK)], subject, boundary)
        if borrowed is not None:
            yield Clause(start, before_tail(view, start, boundary.start()), subject)
            start, subject = past_filler(view, boundary.end(), end), borrowed
    if start < end:
        yield Clause(start, before_tail(view, start, end), subject)
